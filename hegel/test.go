package hegel

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/stack"
)

// Test runs property on many generated cases, 100 by default. If one fails, it fails t
// with the smallest such case that it can find. It also fails t if it could not check the
// property, as when every case is rejected. Either way the test goes on.
//
// The property must use the [*T] that it is given, not t.
func Test(t testing.TB, property func(*T), options ...Option) {
	t.Helper()
	r := newRun(stack.Locate().Line, t, property, options)
	r.nameAfter(t)
	r.supervise(r.check)
	r.conclude()
}

// Run is [Test] for a program. It returns nil if the property holds. A failing case is a
// [*Failure], a wrong call is a [*UsageError], and several are joined. If a [Context] ends
// before anything fails, the error wraps its cause.
//
// Run writes nothing without [Output], and stores nothing without [Name].
func Run(property func(*T), options ...Option) error {
	r := newRun(stack.Locate().Line, nil, property, options)
	r.key = r.site.Function
	if r.name != "" {
		r.key = r.name
	}
	r.supervise(r.check)
	if r.skipped() {
		return errors.New("checked nothing: every case was skipped: " + r.skipMessage)
	}
	if len(r.errs) == 1 {
		return r.errs[0]
	}
	return errors.Join(r.errs...)
}

// properties counts the properties that each running test has started.
var properties = struct {
	sync.Mutex
	started map[string]int
}{started: map[string]int{}}

// nameAfter keys r from its test's name, and its place among that test's properties.
func (r *run) nameAfter(t testing.TB) {
	if r.key = r.name; r.key != "" {
		return
	}
	test := t.Name()
	properties.Lock()
	properties.started[test]++
	nth := properties.started[test]
	properties.Unlock()
	r.key = testKey(test)
	if nth > 1 {
		r.key += " " + strconv.Itoa(nth)
		return
	}
	t.Cleanup(func() {
		properties.Lock()
		defer properties.Unlock()
		delete(properties.started, test)
	})
}

// testKey has the package too, since packages may share a database folder, and
// HEGEL_REPLAY reaches all of them.
func testKey(test string) string { return report.TestedPackage() + " " + test }

// conclude gives r's test the verdict.
func (r *run) conclude() {
	r.tb.Helper()
	for _, err := range r.errs {
		r.print(err.Error(), true)
	}
	if r.skipped() {
		r.tb.Skip(r.skipMessage)
	}
}

// print writes text to the test's log or the user's writer, and fails the test if failure.
// Only the goroutine that called [Test] or [Run] has the user's line on its stack, so
// only it may print: the others use [run.say].
func (r *run) print(text string, failure bool) {
	switch {
	case r.tb == nil:
		if r.output != nil {
			fmt.Fprintln(r.output, text)
		}
	case r.fuzzing:
		// Go's fuzzer calls us by reflection, so package testing cannot find the user's line.
		fmt.Fprintf(r.tb.Output(), "%s: %s\n", r.site, indented(text))
		if failure {
			r.tb.Fail()
		}
	case failure:
		r.tb.Helper()
		r.tb.Errorf("%s", text)
	default:
		r.tb.Helper()
		r.tb.Log(text)
	}
}
