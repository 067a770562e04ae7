package hegel

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
)

// An execution is one run of the property on one case. It is never reused, so a goroutine
// that outlives it cannot reach another.
type execution struct {
	draw.Case
	r     *run
	t     T
	raced bool
	skip  atomic.Pointer[string]

	goroutine   atomic.Pointer[string] // the number of the property's, if it is isolated and captured
	goroutines  sync.WaitGroup
	spawned     atomic.Bool
	artifactDir atomic.Pointer[string]

	mu        sync.Mutex // guards the rest
	cleanups  []func()
	cleaned   bool
	ctx       atomic.Pointer[context.Context]
	cancel    context.CancelFunc
	cancelled bool
}

// newExecution returns an execution that has no source of draws yet.
func (w *worker) newExecution(setup draw.Setup, suspect bool, number int) *execution {
	x := &execution{r: w.r}
	x.Setup = setup
	x.t.init(x, &x.Root)
	if w.r.echo || suspect {
		x.startEcho(suspect, number)
	}
	return x
}

func (t *T) init(x *execution, s *draw.Stream) { t.outer, t.handle, t.x = x.r.tb, s.Handle(), x }

func (x *execution) startEcho(suspect bool, number int) {
	r := x.r
	var out io.Writer = os.Stderr
	if r.output != nil {
		out = r.output
	} else if r.tb == nil && !r.echo {
		return
	}
	heading := fmt.Sprint("case ", number)
	if number == 0 {
		heading = "explicit case"
	}
	if suspect {
		heading += ", shown because the last run died near here"
	}
	name := r.key
	if r.tb != nil {
		name = r.tb.Name()
	}
	teller := report.NewTeller(r.host.Package)
	x.Capture = true
	x.Echo = func(e journal.Entry) {
		printing.Lock()
		defer printing.Unlock()
		fmt.Fprintln(out, "    "+indented(teller.Tell(e)))
	}
	printing.Lock()
	defer printing.Unlock()
	fmt.Fprintf(out, "%s: %s:\n", name, heading)
}

// execute runs x and closes it. A misuse goes into the verdict here, since the goroutine
// may be exiting.
func (w *worker) execute(x *execution, result *draw.Result) {
	r := w.r
	races := raceErrors()
	if x.Echo != nil {
		defer settle(runtime.NumGoroutine())
	}
	w.current.Store(x)
	defer func() {
		x.Close(result)
		x.raced = raceErrors() > races
		r.checkMisuse(result)
	}()
	if r.caseTimeout > 0 || r.synctest {
		x.runIsolated()
	} else {
		x.runHere()
	}
}

// settle gives a goroutine that is about to kill the process a moment to do so, while its
// case is the last that was echoed.
func settle(goroutines int) {
	for range 20 {
		if runtime.NumGoroutine() <= goroutines {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

// checkMisuse also notices a property that reported to the outer test.
func (r *run) checkMisuse(result *draw.Result) {
	// The race detector fails every running test, and is no mistake of this kind.
	outerFailed := r.healthy && raceErrors() == 0 && r.tb.Failed()
	exited := result.Outcome == draw.Misused && result.Message == draw.Exited
	site, message := result.Site, result.Message
	switch {
	case exited && r.tb != nil && r.tb.Skipped():
		r.outerSkipped.Store(true)
		r.stopping.Store(true)
		return
	case exited && r.tb != nil && r.tb.Failed():
		message = "the property called Fatal or FailNow on the outer test."
	case exited:
		message = "the property's goroutine exited, by runtime.Goexit or through another test."
	case outerFailed && result.Outcome != draw.Misused:
		site, message = r.site, "the outer test was failed while the property ran."
		result.Outcome = draw.Misused
	case result.Outcome == draw.Misused:
		r.fail(usageError(site, message))
		return
	default:
		return
	}
	message += " Report to the *hegel.T that the property is given, so that the case can be shrunk. It drew:\n"
	r.fail(usageError(site, message+report.Story(result.Entries, r.host.Package)))
}

// runHere runs the property, its goroutines and its cleanups.
func (x *execution) runHere() {
	defer x.cleanUp()
	x.Root.Guard(func() { x.r.property(&x.t) })
	if x.spawned.Load() {
		if !x.Root.Running() {
			x.cancelContext()
		}
		x.join(&x.goroutines)
	}
}

// spawn runs body on a goroutine that draws from s.
func (x *execution) spawn(group *sync.WaitGroup, s *draw.Stream, body func(*T)) {
	t := new(T)
	t.init(x, s)
	group.Add(1)
	go func() {
		defer func() {
			if !s.Running() {
				x.cancelContext() // the others may be waiting for this one
			}
			group.Done()
		}()
		s.Guard(func() { body(t) })
	}()
}

// Once a case has been cut short, its goroutines get this long to notice.
const grace = 250 * time.Millisecond

// join waits for group, but not for ever if the case has been cut short: a goroutine may
// then be waiting for one that has gone. It reports whether all of them returned.
func (x *execution) join(group *sync.WaitGroup) bool {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-x.context().Done():
	}
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}

func (x *execution) skippedAtOnce(result *draw.Result) bool {
	// An explicit example has draws but no choices.
	return result.Outcome == draw.Rejected && result.Choices == 0 && result.Message == skipReason &&
		!slices.ContainsFunc(result.Entries, func(e journal.Entry) bool { return e.Kind == journal.Draw })
}
