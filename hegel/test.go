package hegel

import (
	"errors"
	"testing"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/runner"
	"github.com/purehegel/purehegel/internal/stack"
)

// Test runs property on many generated cases, 100 by default. If one fails, it fails t
// with the smallest such case that it can find. It also fails t if it could not check the
// property, as when every case is rejected. Either way the test goes on.
//
// The property must use the [*T] that it is given, not t.
func Test(t testing.TB, property func(*T), options ...Option) {
	t.Helper()
	runner.Test(t, newProperty(property, options))
}

// Run is [Test] for a program. It returns nil if the property holds. A failing case is a
// [*Failure], a wrong call is a [*UsageError], and several are joined. If a [Context] ends
// before anything fails, the error wraps its cause.
//
// Run writes nothing without [Output], and stores nothing without [Name].
func Run(property func(*T), options ...Option) error {
	errs := runner.Run(newProperty(property, options))
	for i, err := range errs {
		errs[i] = publicError(err)
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// Fuzz makes a fuzz target of a property. Under go test -fuzz, the examples and saved
// failures run first. Then the fuzzer's bytes decide the draws, so coverage guides the search.
// A failure is shrunk and reported as by [Test]. The target also fails if no input passes.
//
// A plain go test replays the corpus, and also runs the search that Test would, as the
// subtest of the seed input that Fuzz adds.
func Fuzz(f *testing.F, property func(*T), options ...Option) {
	runner.Fuzz(f, newProperty(property, options))
}

func newProperty(property func(*T), options []Option) *runner.Property {
	p := &runner.Property{Site: stack.Line(), NewBody: func(tb testing.TB) func(*draw.Stream) { return newBody(tb, property) }}
	for _, option := range options {
		if option.apply != nil {
			option.apply(p)
		}
	}
	if property == nil {
		p.Misuse = draw.Misusef("the property is nil")
	}
	return p
}
