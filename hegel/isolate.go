package hegel

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
)

// runIsolated runs the case on a goroutine that can be left behind if it blocks.
func (x *execution) runIsolated() {
	var timedOut atomic.Bool
	body, limit := x.runHere, x.r.caseTimeout
	if x.r.synctest {
		body = func() { x.runInBubble(&timedOut) }
	}
	done := x.start(body)
	if limit == 0 {
		<-done
		return
	}
	if finishes(done, limit) {
		return
	}
	x.failBlocked("timeout", fmt.Sprintf("the case was still running after %v", limit))
	if !x.r.synctest {
		x.abandon(done, limit)
		return
	}
	// A bubble's context and cleanups may only be touched from inside it.
	timedOut.Store(true)
	finishes(done, min(limit, time.Hour))
}

// start calls body on a new goroutine.
func (x *execution) start(body func()) (done chan struct{}) {
	done = make(chan struct{})
	go func() {
		defer close(done)
		if x.Capture {
			x.goroutine.Store(new(stack.GoroutineID()))
		}
		body()
	}()
	return done
}

func finishes(done chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}

// abandon cancels a case that has outlasted limit, and runs its cleanups if that does not end it.
func (x *execution) abandon(done chan struct{}, limit time.Duration) {
	x.cancelContext()
	if !finishes(done, min(limit/4, grace)) {
		finishes(x.start(x.cleanUp), min(limit, time.Hour))
	}
}

// failBlocked fails the case, saying where its goroutines are.
func (x *execution) failBlocked(origin, message string) {
	const maxListed = 10
	verdict := draw.Verdict{Site: x.r.site, Origin: origin, Message: message}
	var family []stack.Goroutine
	if id := x.goroutine.Load(); id != nil {
		family = stack.Family(*id)
	}
	for i, g := range family[:min(len(family), maxListed)] {
		if i == 0 {
			verdict.Site, verdict.Interrupted = g.Line, g.Users
		}
		verdict.Message += fmt.Sprintf("\n%s: %s", g.Line, g.State)
	}
	x.StopRetrying()
	x.FailFromOutside(verdict)
}

// Virtual time reaches this only when everything else in the bubble is blocked for good.
const endOfTime = 100 * 365 * 24 * time.Hour

func (x *execution) runInBubble(timedOut *atomic.Bool) {
	defer func() {
		p := recover()
		switch text := fmt.Sprint(p); {
		case p == nil:
		case !strings.HasPrefix(text, "deadlock"):
			x.r.fail(usageError(x.r.site, "Synctest cannot make a bubble here: "+text))
		case x.Outcome() == draw.Passed:
			x.failBlocked("leak", "the case ended with goroutines still blocked")
		}
	}()
	synctest.Test(x.r.tb.(*testing.T), func(*testing.T) { x.superviseBubble(timedOut) })
}

// superviseBubble finds a deadlock from inside, where the cleanups can still run. A ticker
// can put off the end of time for hours of real time. Waiting on anything outside the bubble
// would stop its clock, so this looks out for a CaseTimeout now and then instead.
func (x *execution) superviseBubble(timedOut *atomic.Bool) {
	done, start := x.start(x.runHere), time.Now()
	for !finishes(done, max(time.Second, time.Since(start)/4)) {
		switch {
		case timedOut.Load():
		case time.Since(start) > endOfTime:
			x.failBlocked("deadlock", "deadlock: every goroutine of the case is blocked")
		default:
			continue
		}
		x.abandon(done, time.Minute)
		return
	}
}
