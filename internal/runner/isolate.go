package runner

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// These are the origins of every case that outlasts its CaseTimeout, and of every deadlock in a bubble.
const (
	timeoutOrigin  = "timeout"
	deadlockOrigin = "deadlock"
)

// An isolation runs a case on a goroutine that can be left behind if the case blocks.
type isolation struct {
	r *run
	c *draw.Case
	// goroutine is the identifier of the one that runs the property.
	goroutine atomic.Pointer[string]
	timedOut  atomic.Bool
	// scheduler is nil unless it controls the case's bubble.
	scheduler *schedule.Scheduler
}

// runIsolated runs c. The goroutine may outlive the call, so it does not share the body of x.
func runIsolated(x *executor, c *draw.Case) {
	r := x.r
	i := &isolation{r: r, c: c}
	if r.interleaved {
		i.scheduler = newScheduler(x, c)
		defer func() { x.result.Schedule, x.result.Titles = i.scheduler.Trace(), c.Titles() }()
	}
	body, limit := i.runProperty, r.settings.CaseTimeout
	if r.settings.Synctest {
		body = i.runInBubble
	}
	done := goDone(body)
	if limit == 0 {
		<-done
		return
	}
	waited, finished := awaitCase(done, limit, workersOf(&r.settings))
	if finished {
		return
	}
	stuckAt := i.failStuck(timeoutOrigin, fmt.Sprintf("the case was still running after %v", waited))
	if child.Key != "" {
		r.watch.blocked.Store(&blockedCase{}) // The parent is about to kill this process.
		return
	}
	if r.settings.Synctest {
		i.timedOut.Store(true) // A bubble's context and cleanups may only be touched from inside it.
		draw.Finishes(done, min(limit, time.Hour))
	} else {
		i.abandon(done, limit)
	}
	switch id := i.goroutine.Load(); {
	case id == nil:
	case keepsRunning(*id, min(limit, time.Second)):
		spinners.add(*id)
		r.watch.spinning.Store(true)
	default:
		noteBlocked(&r.watch, &blockedCase{*id, stuckAt.Place})
	}
}

// A blockedCase is the goroutine of a case that timed out, and the place at which it was stuck.
type blockedCase struct{ goroutine, place string }

// noteBlocked tells w of a case that timed out. An earlier one that is still blocked may hold a
// lock, so a case that is stuck anywhere else has not been seen to hang on its own.
func noteBlocked(w *watch, latest *blockedCase) {
	switch earlier := w.blocked.Load(); {
	case earlier == nil || len(stack.Family(earlier.goroutine)) == 0:
		w.blocked.Store(latest)
	case earlier.place != latest.place:
		w.contended.Store(true)
	}
}

// awaitCase waits for a case for limit. It waits longer if the case has had to share the
// processors with other workers, or with goroutines that earlier cases left running.
func awaitCase(done <-chan struct{}, limit time.Duration, workers int) (waited time.Duration, finished bool) {
	if draw.Finishes(done, limit) {
		return limit, true
	}
	processors := runtime.GOMAXPROCS(0)
	shares := time.Duration((1 + spinners.count()) * ((workers + processors - 1) / processors))
	return shares * limit, shares > 1 && draw.Finishes(done, (shares-1)*limit)
}

// goDone calls body on a new goroutine, and returns a channel that is closed when that ends.
func goDone(body func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		body()
	}()
	return done
}

func (i *isolation) runProperty() {
	i.goroutine.Store(new(stack.GoroutineID()))
	schedule.Begin(0)
	i.c.Run(i.r.NewBody(i.r.tb))
}

// abandon cancels a case that has outlasted limit, and runs its cleanups if that does not end it.
func (i *isolation) abandon(done <-chan struct{}, limit time.Duration) {
	i.c.Scope().Cancel()
	if !draw.Finishes(done, min(limit/4, draw.Grace)) {
		draw.Finishes(goDone(func() {
			schedule.Begin(0)
			i.c.Scope().CleanUp()
		}), min(limit, time.Hour))
	}
}

// failStuck fails the case, and says where its goroutines are. It returns the line of the first.
func (i *isolation) failStuck(origin, message string) *stack.Frame {
	if i.scheduler != nil && origin != timeoutOrigin {
		// The scheduler does not know of a coroutine that was never stopped.
		if waiting := i.scheduler.Waiting(); len(waiting) > 0 {
			return failBlocked(i.r, i.c, waiting, origin, message)
		}
	}
	const maxListed = 10
	verdict := draw.Cause{Site: i.r.Site, Origin: origin, Message: message}
	var family []stack.Goroutine
	if id := i.goroutine.Load(); id != nil && (origin != i.c.Known || origin == timeoutOrigin) {
		family = stack.Family(*id)
	}
	for n, g := range family[:min(len(family), maxListed)] {
		if n == 0 {
			verdict.Site, verdict.Interrupted = g.Line, g.Users
		}
		verdict.Message += fmt.Sprintf("\n%s: %s", g.Line, g.State)
		if len(g.Calls) > 1 {
			verdict.Message += "\n    " + strings.Join(stack.Describe(g.Calls), "\n    ")
		}
	}
	i.c.FailFromOutside(verdict)
	return verdict.Site
}

// Virtual time reaches endOfTime only when everything else in the bubble is blocked for good.
const endOfTime = 100 * 365 * 24 * time.Hour

func (i *isolation) runInBubble() {
	defer func() {
		p := recover()
		switch text := fmt.Sprint(p); {
		case p == nil:
		case !strings.HasPrefix(text, "deadlock"):
			i.r.verdict.fail(usageError(i.r.Site, "Synctest cannot make a bubble here: "+text))
		case i.c.Outcome() == draw.Passed:
			i.failStuck("leak", "the case ended with goroutines still blocked")
		}
	}()
	makeBubble := func() { synctest.Test(i.r.tb.(*testing.T), func(*testing.T) { i.superviseBubble() }) }
	if i.scheduler != nil {
		i.scheduler.Control(makeBubble)
	} else {
		makeBubble()
	}
}

// superviseBubble finds a deadlock from inside the bubble, where the cleanups can still run.
//
// A ticker can put off the end of time for hours of real time. Waiting on anything outside the
// bubble would stop its clock, so this checks for a CaseTimeout now and then instead.
func (i *isolation) superviseBubble() {
	done, start := goDone(i.runProperty), time.Now()
	for !draw.Finishes(done, max(time.Second, time.Since(start)/4)) {
		switch {
		case i.timedOut.Load():
		case time.Since(start) > endOfTime:
			// Otherwise the goroutines are waiting for one that has failed, or has rejected the case.
			if i.c.Outcome() == draw.Passed {
				i.failStuck(deadlockOrigin, "deadlock: every goroutine of the case is blocked")
			}
		default:
			continue
		}
		i.abandon(done, time.Minute)
		return
	}
}

// isRunning reports whether the goroutine id, or one that it started, is using a processor.
func isRunning(id string) bool {
	return slices.ContainsFunc(stack.Family(id), func(g stack.Goroutine) bool { return g.Running })
}

// keepsRunning reports whether isRunning holds throughout the given time.
func keepsRunning(id string, patience time.Duration) bool {
	const checks = 4
	for range checks {
		if !isRunning(id) {
			return false
		}
		time.Sleep(patience / checks)
	}
	return isRunning(id)
}

// spinners holds the goroutines of the whole process that timed out and were left running.
var spinners goroutineSet

type goroutineSet struct {
	mu  sync.Mutex
	ids []string
}

func (s *goroutineSet) add(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids = append(s.ids, id)
}

// count returns how many of them are still running.
func (s *goroutineSet) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids = slices.DeleteFunc(s.ids, func(id string) bool { return !isRunning(id) })
	return len(s.ids)
}
