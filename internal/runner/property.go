// Package runner checks one property from start to end.
//
// An executor runs the property once, on one source of choices (executor.go). Each phase of a
// run is a function that calls an executor and returns the failures that it found: the return
// to a crash, the examples, the saved failures, and the search. Each failure is then confirmed
// and shrunk (refine.go), and given the lines that repeat it (reproduce.go). A run in which
// nothing failed must show that it checked enough (verdict.go).
package runner

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/token"
)

// A Property is the user's function, with what its options chose.
type Property struct {
	// NewBody returns a function that runs the cases of a test, one at a time. The test is nil under [Run].
	NewBody func(testing.TB) func(*draw.Stream)
	// Site is where the user called Test, Run or Fuzz.
	Site *stack.Frame
	// Misuse, if set, is a wrong option, and nothing is run.
	Misuse *draw.Misuse

	Name     string
	Profile  string
	Settings []func(*settings.Settings)
	// Synctest is whether the option asked for bubbles. Unlike the variable, it must be obeyed.
	Synctest bool
	Examples []Example
	Replays  []Replay
	Context  context.Context
	Output   io.Writer
}

// An Example is an explicit case.
type Example struct {
	Site   *stack.Frame
	Values []any
	// Open is whether the property may draw more.
	Open bool
}

// A Replay is a token that the user gave.
type Replay struct {
	token.Token
	// Site is the place of the option, or nil for HEGEL_REPLAY.
	Site *stack.Frame
}

// Test checks p as a property of t, and tells t the verdict. Each error is a [*Failure], a
// [*draw.Misuse], or a complaint about the run as a whole.
func Test(t testing.TB, p *Property) {
	t.Helper()
	key := p.Name
	if key == "" {
		key = nextKey(t)
	}
	r := newRun(p, t, key)
	if child.Key != "" {
		// The parent has checked the test's earlier properties, and will check its later ones.
		if key == child.Key {
			r.concludeIfExited(func() { r.start(serve) })
			t.SkipNow()
		}
		return
	}
	_, r.children = t.(*testing.T)
	r.concludeIfExited(func() { r.start(check) })
	for _, err := range r.verdict.all() {
		t.Errorf("%v", err)
	}
	r.skipIfAllDid()
}

// Run checks p outside a test, and returns the errors that [Test] would report.
func Run(p *Property) []error {
	key := p.Name
	if key == "" {
		key = p.Site.Function
	}
	r := newRun(p, nil, key)
	r.start(check)
	if message, skipped := r.verdict.allSkipped(); skipped {
		return []error{errors.New("checked nothing: every case was skipped: " + message)}
	}
	return r.verdict.all()
}

// started counts the properties that each running test has started.
var started = struct {
	sync.Mutex
	byTest map[string]int
}{byTest: map[string]int{}}

// nextKey returns the key for t's next property, from the test's name and the property's place in it.
func nextKey(t testing.TB) string {
	test := t.Name()
	started.Lock()
	started.byTest[test]++
	nth := started.byTest[test]
	started.Unlock()
	if nth > 1 {
		return testKey(test) + " " + strconv.Itoa(nth)
	}
	t.Cleanup(func() {
		started.Lock()
		defer started.Unlock()
		delete(started.byTest, test)
	})
	return testKey(test)
}

// testKey has the package too, since packages may share a database folder, and HEGEL_REPLAY
// reaches all of them.
func testKey(test string) string { return report.TestedPackage() + " " + test }
