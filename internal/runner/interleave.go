package runner

import (
	"fmt"
	"slices"

	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/shrink"
	"github.com/purehegel/purehegel/internal/stack"
)

// This file has what a run does differently under go tool interleave, where a scheduler
// controls the goroutines of each case.

func newScheduler(x *executor, c *draw.Case) *schedule.Scheduler {
	c.Root.LeaveOpen()
	options := schedule.Options{Plan: c.Plan, Unbounded: c.Unbounded, Traced: c.Capture}
	if x.live {
		options.OnSwitch = func(s schedule.Switch) { child.Send(event{Kind: switched, Switch: &s}) }
	}
	return schedule.New(scheduledCase{x.r, c}, options)
}

// A scheduledCase is a [schedule.Case].
type scheduledCase struct {
	r *run
	c *draw.Case
}

func (s scheduledCase) Decided() bool { return s.c.Outcome() != draw.Passed }
func (s scheduledCase) Cancel()       { s.c.Scope().Cancel() }
func (s scheduledCase) CleanUp()      { s.c.Scope().CleanUp() }

func (s scheduledCase) Panicked(value any) {
	s.c.Root.Caught(value)
	s.Cancel()
}

func (s scheduledCase) OutOfSteps(deadlocked bool, waiting []schedule.Waiting) {
	if deadlocked {
		failBlocked(s.r, s.c, waiting, deadlockOrigin, "deadlock: goroutines wait for each other's locks, while others keep running")
		return
	}
	s.c.GiveUp(s.r.Site, fmt.Sprintf("its goroutines were still running after %d scheduling steps. "+
		"One may be spinning, or waiting while a ticker never stops. "+
		"If the case is only long, make it shorter, or lift the limit with hegel.UnboundedChoices(true)%s",
		schedule.MaxSteps, report.Waiting(waiting, s.c.Titles())))
}

// failBlocked fails a case whose goroutines will never run again, and says where each waits. It
// returns the line of the first.
func failBlocked(r *run, c *draw.Case, waiting []schedule.Waiting, origin, message string) *stack.Frame {
	cause := draw.Cause{Site: r.Site, Origin: origin, Message: message + report.Waiting(waiting, c.Titles())}
	if slices.ContainsFunc(waiting, func(w schedule.Waiting) bool { return w.ForEarlierCase }) {
		r.watch.lockLeft.Store(true)
		r.watch.contended.Store(true)
	}
	if i := slices.IndexFunc(waiting, func(w schedule.Waiting) bool { return !w.InOurs }); i >= 0 {
		cause.Site = waiting[i].Line
	}
	c.FailFromOutside(cause)
	return cause.Site
}

// noteUncontrolled tells a user of the tool, once, that it does nothing for this property.
func noteUncontrolled(r *run) {
	if schedule.Available() && !r.interleaved && !r.watch.uncontrolled.Swap(true) {
		r.log.announce("the workers of this Concurrent machine are not controlled by go tool interleave: add the option hegel.Synctest()")
	}
}

func withPlan(setup *draw.Setup, plan schedule.Plan) *draw.Setup {
	planned := *setup
	planned.Plan = plan
	return &planned
}

// hasChoiceOfSchedule reports whether a scheduler could have run the case in another way.
func hasChoiceOfSchedule(result *draw.Result) bool {
	return result.Schedule != nil && result.Schedule.Goroutines > 1
}

// storedSchedules is how many random schedules an example or a stored case must pass with.
const storedSchedules = 100

// failingSchedule replays a record with random schedules. It returns the first failure, or nil.
func failingSchedule(x *executor, record *choice.Record, setup *draw.Setup) *draw.Result {
	for seed := uint64(0); seed < storedSchedules && !x.r.shouldStop(); seed++ {
		result := x.execute(choice.NewReplay(record, choice.NoInput()), withPlan(setup, schedule.Random(seed)))
		if result.Outcome == draw.Failed {
			return result
		}
	}
	return nil
}

// anotherSchedule returns the setup for a new random schedule that is like that of the best case.
func anotherSchedule(c *refiner) *draw.Setup {
	c.schedules++
	plan := schedule.Random(c.schedules)
	if c.schedules%2 == 0 {
		plan.Seed = c.best.Schedule.Plan.Seed
	}
	if c.schedules%4 != 3 {
		plan.Search.Like = c.best.Schedule
	}
	return withPlan(c.setup, plan)
}

// schedulesFor returns how many schedules to try before giving up on a candidate that passed. A
// candidate of the same length mostly takes the same steps, so that the plan still fits it.
func schedulesFor(c *refiner, candidate *draw.Result) int {
	const mostInAll = 20_000
	switch {
	case c.schedules > mostInAll:
		return 1
	case candidate.Record.Len() == c.best.Record.Len() && candidate.Schedule.Steps == c.best.Schedule.Steps:
		return 3
	default:
		return 32
	}
}

// settleSchedule looks for a schedule with which the best case fails, if its own no longer does.
// That happens if the case took steps that only the first one in a process takes.
func settleSchedule(c *refiner) {
	if !hasChoiceOfSchedule(c.best) || c.best.Origin == timeoutOrigin {
		return
	}
	setup := c.setup
	for range storedSchedules {
		result, failed := c.try(&c.best.Record, 0, setup)
		if failed && setup != c.setup {
			c.accept(result.Clone())
		}
		if failed || c.mustStop() {
			return
		}
		setup = anotherSchedule(c)
	}
}

// shrinkSchedule gives the best case as few preemptions as it can. It reports whether it improved.
func shrinkSchedule(c *refiner) bool {
	before := c.best
	if !hasChoiceOfSchedule(before) || c.f.flaky {
		return false
	}
	try := func(setup *draw.Setup) bool {
		result, failed := c.try(&c.best.Record, c.limit(), setup)
		improved := failed && schedule.Simpler(result.Schedule, c.best.Schedule) && !shrink.Simpler(&c.best.Record, &result.Record)
		if improved {
			c.accept(result.Clone())
		}
		return improved
	}
	// Deleting one switch changes all that follows it, so a new schedule is often the quicker way.
	// Each that has one preemption has a fair chance only if there are more tries than steps.
	tries := func() int { return min(50+4*c.best.Schedule.Steps, 300) * min(max(c.best.Schedule.Preemptions, 1), 3) }
	for misses := 0; misses < tries() && len(c.setup.Plan.Switches) > 0 && !c.mustStop(); misses++ {
		if try(anotherSchedule(c)) {
			misses = 0
		}
	}
	for shorter := true; shorter; {
		length := len(c.setup.Plan.Switches)
		shrink.List(func() []schedule.Switch { return c.setup.Plan.Switches }, func(switches []schedule.Switch) bool {
			return try(withPlan(c.setup, schedule.Plan{Seed: c.setup.Plan.Seed, Switches: switches}))
		}, c.mustStop)
		shorter = len(c.setup.Plan.Switches) < length
	}
	return c.best != before
}
