package hegel

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/slab"
	"github.com/purehegel/purehegel/internal/stack"
)

// T is one case of a property. It is a whole [testing.TB], so assertion libraries and test
// helpers work with it, but everything about it begins and ends with the case.
//
// Its methods are safe from any goroutine. Draws repeat only if they come in a fixed
// order, so a goroutine that draws should be started with [T.Go].
type T struct {
	*place
	handle // gives package gen the stream
	// endSteps is the flag that ends the machine whose rule is running, or nil.
	endSteps atomic.Pointer[atomic.Bool]
}

// A place is the test and the part that a T is in. Many Ts share one, because each case needs a new T,
// and every byte of that takes time.
type place struct {
	outer // is here only for the unexported method of testing.TB
	// part is nil unless the T is inside a call of [T.Run]. name is then that of the part.
	part *draw.Part
	name string
}

type (
	outer  = testing.TB
	handle = draw.Handle
)

var _ testing.TB = (*T)(nil)

// newBody returns the function that runs property on one case of tb after another. tb may be nil.
func newBody(tb testing.TB, property func(*T)) func(*draw.Stream) {
	var ts slab.Of[T]
	outermost := &place{outer: tb}
	return func(s *draw.Stream) {
		t := ts.New()
		t.place, t.handle = outermost, s.Handle()
		property(t)
	}
}

// Name returns the name of the test, or under [Run] that of the property.
func (t *T) Name() string {
	if t.part != nil {
		return t.name
	}
	return draw.Of(t).Case().Name
}

// Run runs f as a named part of the case, like a subtest, and reports whether f did not fail. A
// report shows what happened in it under that name. A failure in f fails the case. But Fatal and Skip
// end only f, and the case goes on after them. A panic or a failed assumption is as it would be
// outside f. The part's goroutines, context and cleanups end with it.
func (t *T) Run(name string, f func(*T)) bool {
	s := draw.Of(t)
	if f == nil {
		s.Misusef("Run(%q) was given a nil function", name)
	}
	return draw.RunPart(s, t.scope(), "run "+strconv.Quote(name), func(p *draw.Part) {
		inner := t.inner(s, t.endSteps.Load())
		inner.place = &place{t.outer, p, t.Name() + "/" + strings.ReplaceAll(name, " ", "_")}
		f(inner)
	})
}

// Helper marks the calling function as a helper. Its lines are passed over when a
// failure or log is given a place, so each of its callers counts as a different bug.
func (t *T) Helper() { stack.MarkHelper() }

// Log adds a line to the report, if this case is the one reported. A failure may never come
// again, so the line is formatted in every case of the search.
func (t *T) Log(args ...any) {
	if s := draw.Of(t); s.Case().Logs {
		s.Log(stack.Line(), sprintln(args...))
	}
}

// Logf is [T.Log] with a format.
func (t *T) Logf(format string, args ...any) {
	if s := draw.Of(t); s.Case().Logs {
		s.Log(stack.Line(), fmt.Sprintf(format, args...))
	}
}

func sprintln(args ...any) string {
	text := fmt.Sprintln(args...)
	return text[:len(text)-1]
}

// Output returns a writer to the same place as [T.Log], which adds no file and line.
func (t *T) Output() io.Writer { return output{draw.Of(t)} }

type output struct{ s *draw.Stream }

func (o output) Write(text []byte) (int, error) {
	if o.s.Case().Logs {
		o.s.Log(nil, string(text))
	}
	return len(text), nil
}

// Fail fails the case and goes on.
func (t *T) Fail() { draw.Of(t).Fail(false, func() string { return "" }) }

// Error fails the case with a message and goes on.
func (t *T) Error(args ...any) { draw.Of(t).Fail(false, func() string { return sprintln(args...) }) }

// Errorf is [T.Error] with a format.
func (t *T) Errorf(format string, args ...any) {
	draw.Of(t).Fail(false, func() string { return fmt.Sprintf(format, args...) })
}

// FailNow fails the case and stops the calling goroutine's part in it. Deferred calls run.
func (t *T) FailNow() { draw.Of(t).Fail(true, func() string { return "" }) }

// Fatal is [T.Error] and then [T.FailNow].
func (t *T) Fatal(args ...any) { draw.Of(t).Fail(true, func() string { return sprintln(args...) }) }

// Fatalf is [T.Fatal] with a format.
func (t *T) Fatalf(format string, args ...any) {
	draw.Of(t).Fail(true, func() string { return fmt.Sprintf(format, args...) })
}

// Failed reports whether the case has failed or, inside [T.Run], whether that part has.
func (t *T) Failed() bool {
	if t.part != nil {
		return t.part.Failed()
	}
	return draw.Of(t).Case().Outcome() == draw.Failed
}

// Assume rejects the case unless ok. A rejected case neither passes nor fails, and another
// takes its place. Inside a rule, only that step is rejected, so assume before changing anything.
// A failure outranks a rejection, even one that comes later, as from a deferred call.
func (t *T) Assume(ok bool) {
	if !ok {
		draw.Of(t).Reject("Assume")
	}
}

// SkipNow is Assume(false), except that if every case skips before it draws, the test is
// skipped instead of failed. Inside [T.Run], it ends only that part.
func (t *T) SkipNow() { t.skip("") }

func (t *T) skip(message string) {
	s := draw.Of(t)
	if t.part != nil {
		// The statistics show a part that checks nothing because it is always skipped.
		t.Event("skipped " + t.name)
		t.part.Skip(s)
	}
	s.Skip(message)
}

// Skip is [T.SkipNow] with a message for the skipped test.
func (t *T) Skip(args ...any) { t.skip(sprintln(args...)) }

// Skipf is [T.Skip] with a format.
func (t *T) Skipf(format string, args ...any) { t.skip(fmt.Sprintf(format, args...)) }

// Skipped reports whether the case was rejected, or the part of [T.Run] was skipped.
func (t *T) Skipped() bool {
	return draw.Of(t).Case().Outcome() == draw.Rejected || t.part != nil && t.part.Skipped()
}

// Attr sets an attribute of the test. The first case to set a key decides its value.
func (t *T) Attr(key, value string) {
	s := draw.Of(t)
	s.CheckOpen()
	s.Case().Attr(key, value)
}
