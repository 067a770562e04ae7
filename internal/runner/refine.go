package runner

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/shrink"
)

// A refiner takes one failure from the case that found it to the case that is reported.
type refiner struct {
	x *executor
	f *Failure
	// best is the simplest failing case so far. It has no logs, and perhaps no message.
	best  *draw.Result
	setup *draw.Setup // for replays that are not reported
	// others are the failures at other origins that turned up on the way.
	others []*Failure
	// failed and replayed count the last replays of best.
	failed, replayed int

	// child is nil unless the cases run in a child process.
	child *remoteRefiner
	// schedules counts the random schedules that have been tried.
	schedules uint64

	executions int
	deadline   time.Duration // since the run began
	last       time.Duration // when the last execution ended
	slowest    time.Duration
	outOfTime  bool
}

// refine confirms f, shrinks it, explains it, and captures the result. It returns any other failures that it met.
func refine(x *executor, f *Failure) []*Failure {
	r := x.r
	x.marker.Write(database.Position{})
	first := f.Result
	c := &refiner{x: x, f: f, last: r.watch.elapsed()}
	c.deadline = min(c.last+min(r.settings.ShrinkTime, forever/2), r.watch.timeLeft())
	c.accept(first)
	r.watch.shrinking.Store(first)
	defer r.watch.shrinking.Store(nil)

	switch {
	case f.final && f.Phase == report.Saved && f.stored == nil && !needsChild(c) && r.hasPhase(settings.PhaseShrink):
		// The code may have changed since the failure was saved, so it is explained anew.
		if free := explain(c); free != nil {
			c.capture(free)
		}
	case f.final:
	case needsChild(c) && refineInChild(c):
	case f.Shrinking == report.Race || f.Shrinking == report.Spinning || r.watch.disturbed():
		c.nameDraws()
	case !c.confirm():
		if !r.watch.disturbed() || !refineInChild(c) {
			f.Shrinking = report.Unrepeatable
			c.nameDraws()
		}
	default:
		c.shrink()
		free := explain(c)
		if !r.watch.disturbed() || !refineInChild(c) {
			c.capture(free)
		}
	}
	if r.watch.contended.Load() && !f.final && !f.inChild && f.Result.Origin != raceOrigin {
		f.Shrinking = report.Contended
		if r.watch.lockLeft.Load() {
			f.Shrinking = report.LockLeft
		}
	}
	if f.Result.Origin != first.Origin {
		f.Others = slices.DeleteFunc(f.Others, func(other report.Other) bool { return other.Site.Place == f.Result.Site.Place })
		f.Others = slices.Insert(f.Others, 0, report.Other{Site: first.Site, Message: first.Message, First: true})
		f.savedAs = "" // The bug that was found first keeps its own entry.
	}
	if !f.final {
		save(r, f)
	}
	writeExample(x, f)
	return slices.DeleteFunc(c.others, func(other *Failure) bool { return other.Result.Origin == f.Result.Origin })
}

// accept makes result, which the caller no longer uses, the best so far.
func (c *refiner) accept(result *draw.Result) {
	if c.best == nil || c.best.Origin != result.Origin || c.best.Layout != result.Layout {
		c.setup = &draw.Setup{Host: &c.x.r.host, Layout: result.Layout, Known: result.Origin}
	}
	c.best = result
	if result.Schedule != nil {
		// Formatting a log can call the user's code, and so must not differ between executions.
		c.setup = withPlan(c.setup, result.Schedule.Plan)
		c.setup.Logs = true
	}
}

// lastMoment returns the time since the run began at which even the replay for the report must stop.
func (c *refiner) lastMoment() time.Duration {
	w := &c.x.r.watch
	if w.deadline.IsZero() {
		return forever
	}
	return (w.timeLeft() + w.deadline.Sub(w.began)) / 2
}

// run executes the property in this process, and reports whether it failed in a way that can stand
// for the failure that is being refined.
func (c *refiner) run(source choice.Source, setup *draw.Setup) (*draw.Result, bool) {
	result := c.x.execute(source, setup)
	return result, c.judge(result, setup) && !c.x.r.watch.contended.Load()
}

// try is run for a record, in this process or in the child. Unless limit is 0, the record is a
// candidate of the shrinker.
func (c *refiner) try(record *choice.Record, limit int, setup *draw.Setup) (*draw.Result, bool) {
	if c.child == nil {
		return c.run(replayOf(record, limit), setup)
	}
	result := c.child.execute(record, limit, setup, c.best.Origin)
	return result, c.judge(result, setup)
}

func replayOf(record *choice.Record, limit int) *choice.Replay {
	if limit > 0 {
		return choice.NewCandidate(record, limit)
	}
	return choice.NewReplay(record, choice.NoInput())
}

// limit returns how many choices a candidate may make, and still be simpler than the best case.
func (c *refiner) limit() int { return shrink.Limit(&c.best.Record) }

// judge counts an execution, and reports whether its result can stand for the failure.
func (c *refiner) judge(result *draw.Result, setup *draw.Setup) bool {
	r := c.x.r
	c.executions++
	now := r.watch.elapsed()
	c.slowest, c.last = max(c.slowest, now-c.last), now
	if r.watch.progressIsDue(now, r.settings.Verbosity) {
		text := fmt.Sprintf("%v: found a failure; shrinking it, %d tries so far", now.Round(time.Second), c.executions)
		if r.verbose() {
			text += ". The best input so far is:\n" + report.Story(c.best.Entries, r.host.Package)
		}
		r.log.say(text)
	}
	if result.Outcome != draw.Failed || c.child == nil && r.watch.contended.Load() {
		return false
	}
	if result.Origin == c.best.Origin {
		return true
	}
	isKnown := func(other *Failure) bool { return other.Result.Origin == result.Origin }
	if !slices.ContainsFunc(c.others, isKnown) && !isKnown(c.f) {
		other := newFailure(r, c.f.Phase, result, setup.Capture)
		other.Case, other.After, other.inChild = c.f.Case, true, c.child != nil
		c.others = append(c.others, other)
	}
	// With one report for all bugs, the smallest input is the one to show, whichever line it fails at.
	// A child is set up for one kind of failure.
	if c.child != nil {
		return !r.settings.ReportMultiple && isCrash(result.Origin) && isCrash(c.best.Origin)
	}
	return !r.settings.ReportMultiple && result.Origin != raceOrigin && !r.watch.spinning.Load()
}

func (c *refiner) replay(setup *draw.Setup) (*draw.Result, bool) {
	return c.try(&c.best.Record, 0, withPlan(setup, c.setup.Plan))
}

// mustStop reports whether to try no more candidates.
func (c *refiner) mustStop() bool {
	// A flaky failure takes several executions for each candidate, and may never settle.
	const maxFlakyExecutions = 20_000
	r := c.x.r
	// The replays for the report are still to come, and each may be as slow as any so far.
	c.outOfTime = c.outOfTime || r.cancelled() || !r.watch.virtual && c.last+4*c.slowest > c.deadline ||
		c.f.flaky && c.executions > maxFlakyExecutions
	if c.child != nil {
		return c.outOfTime || c.child.broken != nil
	}
	return c.outOfTime || r.verdict.misused.Load() || r.verdict.outerSkipped.Load() || r.watch.disturbed()
}

// confirm replays the best case, to see how reliably it fails. It reports whether it failed at all.
func (c *refiner) confirm() bool {
	const reliable, hopeless, sample = 2, 10, 20
	c.failed, c.replayed = 0, 0
	settleSchedule(c)
	for c.replayed < sample && (c.replayed == 0 || !c.mustStop()) {
		if _, failed := c.replay(c.setup); failed {
			c.failed++
		}
		c.replayed++
		if c.failed == c.replayed && c.failed >= reliable && !c.f.flaky || c.failed == 0 && c.replayed >= hopeless {
			break
		}
	}
	if c.failed < c.replayed || c.f.flaky {
		c.noteFlaky()
	}
	return c.failed > 0
}

func (c *refiner) noteFlaky() {
	r, f := c.x.r, c.f
	if r.verdict.misused.Load() || c.child == nil && r.watch.contended.Load() {
		return // The replays were cut short, and say nothing of the failure.
	}
	const what = "a case that failed did not fail again on the same input"
	switch {
	case f.flaky, c.child != nil: // A child may lack something that this process has.
	case r.settings.Strictness == settings.Forbid:
		r.verdict.fail(errors.New("the run was stopped: " + what + ", which Nondeterminism(Forbid) does not allow"))
	case r.settings.Strictness == settings.Warn:
		r.log.announce(what + ", so the property is not deterministic")
	}
	f.flaky = true
	f.Caveat = fmt.Sprintf("it does not fail every time: it failed in %d of %s", c.failed, report.Plural(c.replayed, "replay"))
	if c.failed == 0 {
		f.Caveat = fmt.Sprintf("it failed once, and then in none of %s. It is rare, or depends on more than its draws", report.Plural(c.replayed, "replay"))
	}
}

// shrink makes the best case as simple as it can: first by editing its record, and then in the engine.
func (c *refiner) shrink() {
	r, f := c.x.r, c.f
	wanted := r.hasPhase(settings.PhaseShrink)
	if f.search != nil {
		wanted = !f.search.NoShrink
	}
	if !wanted || f.flaky && r.settings.Strictness == settings.Forbid || !c.toLatestLayout() {
		return
	}
	// A replay as a candidate tells which choices are at their simplest already.
	if result, failed := c.try(&c.best.Record, c.limit(), c.setup); failed && !shrink.Simpler(&c.best.Record, &result.Record) {
		c.accept(result.Clone())
	}
	shrinkSchedule(c)
	finished := shrink.Record(&c.best.Record, c.test, c.mustStop)
	if shrinkSchedule(c) {
		finished = shrink.Record(&c.best.Record, c.test, c.mustStop)
	}
	if r.host.NoEngine == nil && !f.flaky && c.child == nil && !c.mustStop() && isSmall(&c.best.Record) && hasWorkLeft(&c.best.Record) && shrinkInEngine(c) {
		shrinkSchedule(c)
	}
	switch {
	case c.child == nil && r.watch.spinning.Load():
		f.Shrinking = report.Spinning
	case c.mustStop():
		f.Shrinking = report.OutOfTime
	case !finished:
		f.Shrinking = report.Stalled
	default:
		f.Shrinking = report.Smallest
	}
}

// toLatestLayout makes the best case one of the latest layout, and reports whether it could. The
// layouts differ in few generators, so mostly the same choices fail in both.
func (c *refiner) toLatestLayout() bool {
	if c.best.Layout == choice.Latest {
		return true
	}
	result, failed := c.replay(c.x.logging(choice.Latest))
	if failed {
		c.accept(result.Clone())
	}
	return failed
}

// test is the [shrink.Test].
func (c *refiner) test(candidate *choice.Record) *choice.Record {
	// A candidate for a flaky failure gets several tries, and must fail in several. Otherwise
	// shrinking would drift to a case that hardly ever fails.
	needed, tries := 1, 1
	if c.f.flaky {
		needed, tries = 3, min(3*c.replayed/c.failed, 20)
	}
	var failure *draw.Result
	for misses, setup := 0, c.setup; needed > 0; {
		result, failed := c.try(candidate, c.limit(), setup)
		isSimpler := shrink.Simpler(&result.Record, &c.best.Record)
		if failed && isSimpler {
			failure, needed = result.Clone(), needed-1
			continue
		}
		// Other draws often need another schedule to fail.
		if !c.f.flaky && isSimpler && result.Outcome == draw.Passed && hasChoiceOfSchedule(result) {
			tries, setup = schedulesFor(c, result), anotherSchedule(c)
		}
		misses++
		if misses >= tries || c.mustStop() {
			return nil
		}
	}
	c.accept(failure)
	return &failure.Record
}

// flakyTries is how often a flaky failure is replayed for the report.
const flakyTries = 50

// capture replays the best case for the report, and marks its free draws. If that does not fail,
// the report keeps to the case that was found.
func (c *refiner) capture(free []shrink.Free) {
	r, f := c.x.r, c.f
	found, foundCaveat := f.Result, f.Caveat
	if r.watch.disturbed() {
		if c.best != found && c.best.Message != "" {
			f.Result, f.captured = c.best, false
		}
		c.best = f.Result
		c.nameDraws()
		return
	}
	if !c.mustStop() {
		c.confirm()
	}
	for try := 0; try == 0 || try < flakyTries && !c.mustStop(); try++ {
		result, failed := c.replay(c.x.capturing(c.best.Layout))
		if failed {
			f.Result, f.captured, f.inChild = result.Clone(), true, false
			if !f.flaky {
				markFree(f.Result.Entries, free)
			}
			return
		}
		if !f.flaky {
			c.replayed++
			c.noteFlaky()
		}
	}
	c.best, f.Shrinking = found, report.NotShrunk
	if foundCaveat != "" {
		f.Caveat = foundCaveat
	}
	c.nameDraws()
}

// nameDraws gives the draws of a failure that cannot be captured their places, and so their
// names. A replay makes the same draws even if it does not fail.
func (c *refiner) nameDraws() {
	r, result := c.x.r, c.f.Result
	draws := journal.Count(result.Entries, journal.Draw)
	if c.f.captured || draws == 0 || r.verdict.misused.Load() {
		return
	}
	setup := c.x.capturing(result.Layout)
	if result.Schedule != nil {
		setup.Plan = result.Schedule.Plan
	}
	if len(result.Record.Forks) == 0 {
		setup.StopAfter = draws // The replay must not reach a loop that never ends.
	} else if r.watch.disturbed() {
		return
	}
	replayed := c.x.execute(choice.NewReplay(&result.Record, choice.NoInput()), setup)
	journal.CopySites(result.Entries, replayed.Entries)
}
