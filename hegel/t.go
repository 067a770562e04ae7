package hegel

import (
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
)

// T is one case of a property. It is a whole [testing.TB], so assertion libraries and test
// helpers work with it, but everything about it begins and ends with the case.
//
// Its methods are safe from any goroutine. Draws repeat only if they come in a fixed
// order, so a goroutine that draws should be started with [T.Go].
type T struct {
	outer   // only for the unexported method of testing.TB
	handle  // for package gen
	x       *execution
	machine atomic.Pointer[machine] // the one whose rule is running
}

type (
	outer  = testing.TB
	handle = draw.Handle
)

var _ testing.TB = (*T)(nil)

// Name returns the name of the test, or under [Run] that of the property.
func (t *T) Name() string {
	if t.outer == nil {
		return t.x.r.key
	}
	return t.outer.Name()
}

// Helper marks the calling function as a helper. Its lines are passed over when a
// failure or log is given a place, so each of its callers counts as a different bug.
func (t *T) Helper() { stack.MarkHelper() }

// Log adds a line to the report, if this case is the one reported.
func (t *T) Log(args ...any) { t.log(func() string { return sprintln(args...) }) }

// Logf is [T.Log] with a format.
func (t *T) Logf(format string, args ...any) {
	t.log(func() string { return fmt.Sprintf(format, args...) })
}

func (t *T) log(text func() string) {
	if t.x.Capture {
		draw.Of(t).Log(stack.Locate().Line, text())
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
	if o.s.Case().Capture {
		o.s.Log(nil, string(text))
	}
	return len(text), nil
}

// Fail fails the case and goes on.
func (t *T) Fail() { t.fail(false, func() string { return "" }) }

// Error fails the case with a message and goes on.
func (t *T) Error(args ...any) { t.fail(false, func() string { return sprintln(args...) }) }

// Errorf is [T.Error] with a format.
func (t *T) Errorf(format string, args ...any) {
	t.fail(false, func() string { return fmt.Sprintf(format, args...) })
}

// FailNow fails the case and stops the calling goroutine's part in it. Deferred calls run.
func (t *T) FailNow() { t.fail(true, func() string { return "" }) }

// Fatal is [T.Error] and then [T.FailNow].
func (t *T) Fatal(args ...any) { t.fail(true, func() string { return sprintln(args...) }) }

// Fatalf is [T.Fatal] with a format.
func (t *T) Fatalf(format string, args ...any) {
	t.fail(true, func() string { return fmt.Sprintf(format, args...) })
}

func (t *T) fail(fatal bool, message func() string) {
	if fatal {
		defer t.x.cancelContext() // another goroutine may be waiting for this one
	}
	draw.Of(t).Fail(fatal, message)
}

// Failed reports whether the case has failed.
func (t *T) Failed() bool { return t.x.Outcome() == draw.Failed }

// Assume rejects the case unless ok. A rejected case neither passes nor fails, and another
// takes its place. Inside a rule, only that step is rejected, so assume before changing anything.
func (t *T) Assume(ok bool) {
	if !ok {
		draw.Of(t).Reject("Assume")
	}
}

const skipReason = "Skip"

// SkipNow is Assume(false), except that if every case skips before it draws, the test is
// skipped instead of failed.
func (t *T) SkipNow() { t.skip("") }

// Skip is [T.SkipNow] with a message for the skipped test.
func (t *T) Skip(args ...any) { t.skip(sprintln(args...)) }

// Skipf is [T.Skip] with a format.
func (t *T) Skipf(format string, args ...any) { t.skip(fmt.Sprintf(format, args...)) }

func (t *T) skip(message string) {
	t.x.skip.Store(&message)
	draw.Of(t).Reject(skipReason)
}

// Skipped reports whether the case was rejected.
func (t *T) Skipped() bool { return t.x.Outcome() == draw.Rejected }

// Attr sets an attribute of the test. The first case to set a key decides its value.
func (t *T) Attr(key, value string) {
	draw.Of(t).Live()
	r := t.x.r
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tb != nil && !r.attrs[key] {
		if r.attrs == nil {
			r.attrs = map[string]bool{}
		}
		r.attrs[key] = true
		r.tb.Attr(key, value)
	}
}
