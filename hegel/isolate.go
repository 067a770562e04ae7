package hegel

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
)

// runIsolated runs the case on a goroutine that can be left behind if it blocks.
func (x *execution) runIsolated() {
	r := x.r
	body := x.runHere
	if r.synctest {
		body = x.runInBubble
	}
	if r.caseTimeout == 0 {
		<-x.start(body)
		return
	}
	// A bubble's context and cleanups may only be touched from inside it.
	x.runWithin(r.caseTimeout, body, !r.synctest, "timeout", fmt.Sprintf("the case was still running after %v", r.caseTimeout))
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

// runWithin fails the case if body takes longer than limit.
func (x *execution) runWithin(limit time.Duration, body func(), cleanUp bool, origin, message string) {
	done := x.start(body)
	if finishes(done, limit) {
		return
	}
	x.failBlocked(origin, message)
	if !cleanUp {
		return
	}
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
			verdict.Site, verdict.Interrupted = g.Line, []*stack.Frame{g.Line}
		}
		verdict.Message += fmt.Sprintf("\n%s: %s", g.Line, g.State)
	}
	x.FailFromOutside(verdict)
}

// Virtual time reaches this only when everything else in the bubble is blocked for good.
const endOfTime = 100 * 365 * 24 * time.Hour

func (x *execution) runInBubble() {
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
	// We find a deadlock ourselves, from inside, where the cleanups can still run.
	synctest.Test(x.r.tb.(*testing.T), func(*testing.T) {
		x.runWithin(endOfTime, x.runHere, true, "deadlock", "deadlock: every goroutine of the case is blocked")
	})
}
