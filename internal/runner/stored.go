package runner

import (
	"fmt"
	"slices"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stats"
	"github.com/purehegel/purehegel/internal/token"
)

// This file replays a stored case, from a token or from the database, and decides what a replay
// that does not fail has shown.

// A standing is how a stored case relates to the property as it is now.
type standing uint8

const (
	unchecked standing = iota // it was skipped, or the run was aborted
	passes
	rejected
	inconclusive
	changed       // the property no longer makes its draws
	damaged       // it cannot be read
	engineMissing // only the engine can replay it
)

// A storedResult is what came of replaying a stored case.
type storedResult struct {
	failure  *Failure // if it is set, the rest means nothing
	standing standing
	// doubt says why the standing does not settle the matter, or is "".
	doubt string
	// onlyFlaky is whether the only doubt is that the failure was flaky.
	onlyFlaky bool
	last      draw.Cause
}

// A case is replayed this often before it counts as passing. One that was flaky, or whose
// goroutines may be scheduled in another way, is replayed about as often as a search runs cases.
const (
	plainReplays     = 4
	uncertainReplays = 100
)

// replayStored replays the case of t, or the database entry of format 1 if that is not nil.
func replayStored(x *executor, t token.Token, entry []byte) (stored storedResult) {
	r := x.r
	if t.EngineOnly && r.host.NoEngine != nil {
		return storedResult{standing: engineMissing}
	}
	if t.Deadly {
		if stored.failure = replayDeadly(r, t); stored.failure != nil {
			return stored
		}
	}
	x.how = "a stored failure"
	defer func() { x.how = "" }()
	attempts, passed, forked, stepRejected := 0, 0, false, false
	// note takes in one attempt, and reports whether another is worth making.
	note := func(result *draw.Result, s standing) bool {
		x.how = "" // The other attempts are the same case.
		if result.Outcome == draw.Failed {
			stored.failure = newFailure(r, report.Saved, result, true)
			stored.failure.flaky = t.Flaky || passed > 0 && !r.interleaved
			return false
		}
		attempts++
		forked = forked || len(result.Record.Forks) > 0
		stepRejected = stepRejected || rejectedAStep(result)
		if attempts == 1 && (s == passes || result.SkippedAtOnce()) {
			counted := *result
			if s == passes {
				counted.Outcome = draw.Passed // It got past the point at which it failed.
			}
			r.verdict.countExplicit(&counted)
		}
		if s == passes {
			passed++
		}
		stored.standing, stored.last = s, result.Cause
		return s != unchecked && !r.shouldStop() && (s == passes || forked || t.Flaky)
	}

	var err error
	if t.EngineOnly {
		err = replayInEngine(x, &t, entry, note)
	} else {
		err = replayRecord(x, &t, note)
	}
	switch missing := t.Missing(conditionsOf(r)); {
	case stored.failure != nil:
		stored.failure.fromToken(t, attempts)
	case err != nil:
		stored.standing, stored.doubt = damaged, err.Error()
	case r.shouldStop():
		stored.standing = unchecked
	case missing != "":
		stored.doubt = "it was found " + missing
	case t.Race && race.Errors() > 0:
		stored.doubt = "it was found with -race, and the detector has already reported a race in this process, which it would not do again"
	case passed < attempts && forked:
		stored.doubt = fmt.Sprintf("its goroutines made other draws than the recorded ones in %d of %s, "+
			"because the property has changed or because they were scheduled differently", attempts-passed, report.Plural(attempts, "replay"))
	case stepRejected && !t.EngineOnly:
		stored.doubt = "one of its steps was skipped or rejected"
	case t.Flaky && stored.standing == passes:
		stored.doubt, stored.onlyFlaky = "it was flaky, and has now passed "+report.Plural(passed, "time"), passed == attempts
	}
	if passed > 0 && stored.standing != unchecked {
		stored.standing = passes
	}
	return stored
}

// rejectedAStep reports whether a machine of the case rejected a step, which may be the one that failed.
func rejectedAStep(result *draw.Result) bool {
	return slices.ContainsFunc(result.Histories, func(h stats.History) bool {
		return slices.ContainsFunc(h.Rules, func(r stats.Rule) bool { return r.Rejected > 0 })
	})
}

// fromToken gives f what its token says of it. misses is how many replays did not fail first.
func (f *Failure) fromToken(t token.Token, misses int) {
	if t.EngineOnly {
		f.stored, f.final = &t, true
	}
	if t.Shrunk && f.Shrinking == report.NotShrunk {
		f.Shrinking, f.final = report.Smallest, true
	}
	if f.flaky {
		f.Caveat = fmt.Sprintf("it does not fail every time; this time it failed on replay %d", misses+1)
	}
}

// replayRecord replays the case of t. It marks t as not shrunk if the case fails with another schedule.
func replayRecord(x *executor, t *token.Token, note func(*draw.Result, standing) bool) error {
	record, err := choice.ParseBlob([]byte(t.Blob))
	if err != nil {
		return err
	}
	setup := x.capturing(t.Layout)
	if t.Interleaved {
		if setup.Plan, err = schedule.DecodePlan(t.Schedule); err != nil {
			return err
		}
	}
	replays := plainReplays
	if t.Flaky || len(record.Forks) > 0 && !x.r.interleaved {
		replays = uncertainReplays
	}
	for more := true; more && replays > 0; replays-- {
		source := choice.NewReplay(record, choice.NoInput())
		result := x.execute(source, setup)
		fit := source.Fit()
		s := changed
		switch pastTheFailure := t.Open && fit.Extended && !fit.Unused; {
		case result.Outcome == draw.Misused || result.SkippedAtOnce():
			s = unchecked
		case result.Outcome == draw.Inconclusive:
			s = inconclusive
		case fit.Misfit:
		case pastTheFailure, result.Outcome == draw.Passed && !fit.Unused && !fit.Extended:
			s = passes
		case result.Outcome == draw.Rejected:
			s = rejected
		}
		more = note(result, s)
	}
	// Any change to the code can move the steps that a plan counts, so other schedules are tried too.
	if x.result.Outcome != draw.Failed && hasChoiceOfSchedule(&x.result) {
		if result := failingSchedule(x, record, setup); result != nil {
			t.Shrunk = false
			note(result, changed)
		}
	}
	return nil
}

// replayInEngine replays a case of format 1, as often as the engine sees fit. It completes t
// with what it learns.
func replayInEngine(x *executor, t *token.Token, entry []byte, note func(*draw.Result, standing) bool) error {
	stored := backend.StoredCase{Entry: entry, Portable: t.Portable}
	if entry == nil {
		stored.Blob = []byte(t.Blob)
	} else {
		t.Blob = string(stored.AsBlob())
	}
	t.Flaky = t.Flaky || stored.Flaky()
	return backend.ReplayStored(x.session(), stored, func(source choice.Source, calls func() int) backend.Status {
		result := x.execute(source, x.capturing(choice.Layout1))
		s := changed
		switch complete := calls() >= t.Calls; {
		case result.Outcome == draw.Misused || result.SkippedAtOnce():
			s = unchecked
		case result.Outcome == draw.Inconclusive:
			s = inconclusive
		case result.Outcome == draw.Rejected:
			s = rejected
		case result.Outcome == draw.Passed && complete, result.Outcome == draw.Overrun && complete && t.Open:
			s = passes
		}
		if entry != nil && result.Outcome == draw.Failed {
			t.Calls = calls()
		}
		if !note(result, s) {
			return backend.Stop
		}
		return statusOf(result)
	})
}
