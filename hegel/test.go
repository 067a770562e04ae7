package hegel

import (
	"errors"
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
	r.concludeIfExited(func() { r.watch(r.check) })
	for _, err := range r.errs {
		t.Errorf("%v", err)
	}
	r.skipIfAllDid()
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
	r.watch(r.check)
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

func (r *run) skipIfAllDid() {
	if r.skipped() {
		r.say(r.skipMessage)
		r.tb.SkipNow()
	}
}

// conclude gives r's test the verdict, where package testing could not find the user's line.
func (r *run) conclude() {
	for _, err := range r.errs {
		r.say(err.Error())
		r.tb.Fail()
	}
	r.skipIfAllDid()
}

// concludeIfExited runs work, and gives the verdict if a case ends the goroutine, as by the
// outer test's Fatal. Package testing panics unless it has been told of a failure.
func (r *run) concludeIfExited(work func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if r.conclude(); len(r.errs) > 0 {
			r.tb.FailNow()
		}
	}()
	work()
	returned = true
}

// concludeAfter gives the verdict on work, however it ends.
func (r *run) concludeAfter(work func()) {
	r.concludeIfExited(work)
	r.conclude()
}
