package runner

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/purehegel/purehegel/internal/backend"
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

	// schedules counts the random schedules that have been tried.
	schedules uint64

	executions int
	deadline   time.Duration // since the run began
	last       time.Duration // when the last execution ended
	slowest    time.Duration
	outOfTime  bool
}

// maxShrinkTime is the longest that one failure is shrunk for.
const maxShrinkTime = 300 * time.Second

// refine confirms f, shrinks it, and captures the result. It returns any other failures that it met.
func refine(x *executor, f *Failure) []*Failure {
	r := x.r
	x.marker.Write(database.Position{})
	first := f.Result
	c := &refiner{x: x, f: f, last: r.watch.elapsed()}
	c.deadline = c.last + maxShrinkTime
	if !r.watch.windDown.IsZero() {
		c.deadline = min(c.deadline, r.watch.windDown.Sub(r.watch.began))
	}
	c.accept(first)
	r.watch.shrinking.Store(first)
	defer r.watch.shrinking.Store(nil)

	switch {
	case f.final:
	case f.Shrinking == report.Race || f.Shrinking == report.Spinning || r.watch.disturbed():
		c.nameDraws()
	case !c.confirm():
		f.Shrinking = report.Unrepeatable
		c.nameDraws()
	default:
		c.shrink()
		c.capture()
	}
	if r.watch.contended.Load() && !f.final && f.Shrinking != report.Race {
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

// run executes the property, and reports whether it failed in a way that can stand for the
// failure that is being refined.
func (c *refiner) run(source choice.Source, setup *draw.Setup) (*draw.Result, bool) {
	r := c.x.r
	result := c.x.execute(source, setup)
	c.executions++
	now := r.watch.elapsed()
	c.slowest, c.last = max(c.slowest, now-c.last), now
	if r.watch.progressIsDue(now, r.settings.Verbosity) {
		r.log.say(fmt.Sprintf("%v: found a failure; shrinking it, %d tries so far", now.Round(time.Second), c.executions))
	}
	if result.Outcome != draw.Failed || r.watch.contended.Load() {
		return result, false
	}
	if result.Origin == c.best.Origin {
		return result, true
	}
	isKnown := func(other *Failure) bool { return other.Result.Origin == result.Origin }
	if !slices.ContainsFunc(c.others, isKnown) && !isKnown(c.f) {
		other := newFailure(r, c.f.Phase, result, setup.Capture)
		other.Case, other.After = c.f.Case, true
		c.others = append(c.others, other)
	}
	// With one report for all bugs, the smallest input is the one to show, whichever line it fails at.
	return result, !r.settings.ReportMultiple && result.Origin != raceOrigin && !r.watch.spinning.Load()
}

func (c *refiner) replay(setup *draw.Setup) (*draw.Result, bool) {
	return c.run(choice.NewReplay(&c.best.Record, choice.NoInput()), withPlan(setup, c.setup.Plan))
}

// mustStop reports whether to try no more candidates.
func (c *refiner) mustStop() bool {
	// A flaky failure takes several executions for each candidate, and may never settle.
	const maxFlakyExecutions = 20_000
	r := c.x.r
	// The replays for the report are still to come, and each may be as slow as any so far.
	c.outOfTime = c.outOfTime || r.cancelled() || !r.watch.virtual && c.last+4*c.slowest > c.deadline ||
		c.f.flaky && c.executions > maxFlakyExecutions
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
	if r.verdict.misused.Load() || r.watch.contended.Load() {
		return // The replays were cut short, and say nothing of the failure.
	}
	const what = "a case that failed did not fail again on the same input"
	switch {
	case f.flaky:
	case r.settings.Strictness == settings.Forbid:
		r.verdict.fail(errors.New("the run was stopped: " + what + ", which Nondeterminism(Forbid) does not allow"))
	case r.settings.Strictness == settings.Warn:
		r.log.announce(what + ", so the property is not deterministic")
	}
	f.flaky = true
	f.Caveat = fmt.Sprintf("it does not fail every time: it failed in %d of %s", c.failed, plural(c.replayed, "replay"))
	if c.failed == 0 {
		f.Caveat = fmt.Sprintf("it failed once, and then in none of %s. It is rare, or depends on more than its draws", plural(c.replayed, "replay"))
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
	shrinkSchedule(c)
	shrink.Record(&c.best.Record, c.test, c.mustStop)
	if shrinkSchedule(c) {
		shrink.Record(&c.best.Record, c.test, c.mustStop)
	}
	if !f.flaky && !c.mustStop() && isSmall(&c.best.Record) {
		c.shrinkInEngine()
	}
	shrinkSchedule(c)
	switch {
	case r.watch.spinning.Load():
		f.Shrinking = report.Spinning
	case c.mustStop():
		f.Shrinking = report.OutOfTime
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
		source := choice.NewReplay(candidate, choice.Simplest{})
		source.Limit = max(c.best.Record.Len(), 1)
		result, failed := c.run(source, setup)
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

// isSmall reports whether the engine can shrink a record quickly. Its time grows at least with
// the square of the size, and nothing can interrupt it between two candidates.
func isSmall(record *choice.Record) bool {
	const maxChoices, maxBytes = 300, 2000
	return record.Len() <= maxChoices && record.DataLen() <= maxBytes
}

func (c *refiner) shrinkInEngine() {
	var last *draw.Result
	err := backend.Shrink(c.x.session(), &c.best.Record, func(source *backend.Source) backend.Status {
		if c.mustStop() {
			return backend.Stop
		}
		result, failed := c.run(source, c.setup)
		if !failed {
			if result.Outcome == draw.Failed {
				return backend.Passed // It is another bug.
			}
			return statusOf(result)
		}
		last = result.Clone()
		if shrink.Simpler(&last.Record, &c.best.Record) {
			c.accept(last)
		}
		return backend.Failed
	})
	if !errors.Is(err, backend.ErrNoFolder) { // Without a folder, the case stays as the edits left it.
		c.x.r.verdict.fail(err)
	}
	// The engine ends on its smallest case. Its order is finer than ours, as for fractions.
	if last != nil && err == nil && !c.mustStop() && last.Record.Len() <= c.best.Record.Len() {
		c.accept(last)
	}
}

// capture replays the best case for the report. If that does not fail, the report keeps to the
// case that was found.
func (c *refiner) capture() {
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
	const flakyTries = 50
	for try := 0; try == 0 || try < flakyTries && !c.mustStop(); try++ {
		result, failed := c.replay(c.x.capturing(c.best.Layout))
		if failed {
			f.Result, f.captured = result.Clone(), true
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
