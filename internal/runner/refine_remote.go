package runner

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
)

// This file refines a failure in a child process. That is for one that cannot be repeated in
// this process: a crash, a case that does not end, or a race, which is reported only once.

const forever = time.Duration(math.MaxInt64)

// A remoteRefiner is what a refiner needs to run its cases in a child.
type remoteRefiner struct {
	remote
	// caution is how many times longer than any pause so far a candidate must be silent to count as hung.
	// Waiting for the whole CaseTimeout each time would make shrinking slow. It is 0 once only that will do.
	caution int
	// last is the latest result.
	last remoteResult
}

// needsChild reports whether the failure of c can be refined only, or better, in a child.
func needsChild(c *refiner) bool {
	origin := c.best.Origin
	return origin == raceOrigin || origin == timeoutOrigin || isCrash(origin) || c.x.r.watch.disturbed()
}

// refineInChild confirms, shrinks and captures a failure in a child. It reports false, and leaves
// the failure as it was, if a child cannot repeat it.
func refineInChild(c *refiner) bool {
	r, f, start := c.x.r, c.f, c.best
	if !r.mayStartChild() {
		return false
	}
	before := *f
	c.child = &remoteRefiner{remote: remote{r: r, deadline: c.deadline}, caution: 10}
	defer func() {
		c.child.close()
		c.child = nil
	}()
	// Only the first child must start within ShrinkTime, since a later one has to run the case for the report.
	started := c.child.start() == nil
	c.child.deadline = c.lastMoment()
	for started && c.confirm() {
		c.shrink()
		if captureInChild(c) {
			return true
		}
		// A candidate was taken for a hang although it was only slow, or it failed because of an earlier one.
		c.accept(start)
		if c.child.caution == 0 || c.mustStop() {
			break
		}
		if c.child.caution *= 10; c.child.caution > 100 {
			c.child.caution = 0
		}
	}
	*f = before
	reason := cmp.Or(c.child.broken, errors.New("the failure did not repeat"))
	r.log.say("could not shrink in a child process: " + reason.Error())
	return false
}

// execute runs a record in the child. origin is that of the failure that is being refined.
func (m *remoteRefiner) execute(record *choice.Record, limit int, setup *draw.Setup, origin string) *draw.Result {
	q := request{Record: recordToWire(record), Layout: setup.Layout, Limit: limit, Plan: setup.Plan, Live: origin != raceOrigin}
	// The first case of a child may pause for longer than later ones, to fill caches.
	const shortestPause, firstPause = 10 * time.Millisecond, 100 * time.Millisecond
	pause, patience := max(m.longestPause, shortestPause), forever
	if m.last.Result == nil {
		pause = firstPause
	}
	switch timeout, hung := m.r.settings.CaseTimeout, time.Duration(m.caution)*pause; {
	case setup.Capture:
		q.Keep = true
	case origin == timeoutOrigin && 0 < hung && hung < timeout:
		patience = hung
	case timeout == 0 && limit > 0:
		patience = time.Second + 10*pause // A candidate that hangs must not end the shrinking.
	}
	if origin == overflowOrigin && !setup.Capture && m.caution > 0 {
		q.MaxStack = 16 << 20 // Filling the usual gigabyte takes seconds.
	}
	m.last = m.remote.execute(q, patience)
	if m.last.silent && origin == timeoutOrigin {
		failWith(m.last.Result, draw.Cause{Site: m.r.Site, Origin: timeoutOrigin})
	}
	return m.last.Result
}

// captureInChild runs the best case for the report, in a new child and with the user's own limits.
func captureInChild(c *refiner) bool {
	f, tries := c.f, 1
	if f.flaky {
		tries = flakyTries
	}
	if c.best.Origin == raceOrigin {
		return captureRace(c)
	}
	c.child.close()
	for range tries {
		if result, failed := c.replay(c.x.capturing(c.best.Layout)); failed {
			f.Result, f.captured, f.inChild = result, true, true
			f.Interleaving, f.Keep = c.child.last.interleaving, c.child.last.keep
			return true
		}
	}
	return false
}

// captureRace gives the report the draws of the best case, by a replay in this process. Capturing
// can hide a race, and the detector may not report it again, so the replay need not fail. It must
// make the same draws, though, which goroutines do not in every schedule.
func captureRace(c *refiner) bool {
	setup := withPlan(c.x.capturing(c.best.Layout), planOf(c.best))
	for range flakyTries {
		replay := choice.NewReplay(&c.best.Record, choice.NoInput())
		result := c.x.execute(replay, setup).Clone()
		if replay.Fit() != (choice.Fit{}) {
			continue
		}
		result.Record = c.best.Record
		if result.Origin != raceOrigin {
			failByRace(result, c.x.r, c.f.Result.Message)
		}
		c.f.Result, c.f.captured = result, true
		return true
	}
	c.child.caution = 0 // Shrinking again would not help.
	return false
}

func planOf(result *draw.Result) schedule.Plan {
	if result.Schedule == nil {
		return schedule.Plan{}
	}
	return result.Schedule.Plan
}

// failureInChild returns the failure for a case that killed a child.
func failureInChild(r *run, phase report.Phase, result *draw.Result) *Failure {
	r.watch.deadly.Store(true)
	f := newFailure(r, phase, result, true)
	f.inChild = true
	return f
}
