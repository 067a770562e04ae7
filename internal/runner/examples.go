package runner

import (
	"fmt"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/search"
	"github.com/purehegel/purehegel/internal/settings"
)

// runExplicit runs each Example and each Replay.
func runExplicit(x *executor) (failures []*Failure) {
	r := x.r
	if !r.hasPhase(settings.PhaseExplicit) {
		return nil
	}
	for _, e := range r.Examples {
		if !r.shouldStop() {
			failures = append(failures, runExample(x, e)...)
		}
	}
	for _, p := range r.Replays {
		if !r.shouldStop() {
			found, _ := runReplay(x, p)
			failures = append(failures, found...)
		}
	}
	return failures
}

// preserve returns a function that gives the values of an example as they are now, although a case
// may change them. A value that no case has changed is not copied, since its address may matter.
func preserve(values []any, pkg string) func() []any {
	getters := make([]func() any, len(values))
	for i, v := range values {
		if step, ok := v.(draw.Step); ok {
			inner := preserve(step.Values, pkg)
			getters[i] = func() any { return draw.Step{Rule: step.Rule, Values: inner()} }
			continue
		}
		source, saved := gosrc.Of(v, pkg).Line(), gosrc.Copy(v, pkg)
		getters[i] = func() any {
			if gosrc.Of(v, pkg).Line() == source {
				return v
			}
			return gosrc.Copy(saved, pkg)
		}
	}
	return func() []any {
		current := make([]any, len(getters))
		for i, get := range getters {
			current[i] = get()
		}
		return current
	}
}

// runExample runs an explicit example. If the property draws more than the example gives, those
// draws take their simplest values or, while the property rejects them, random ones.
func runExample(x *executor, e Example) []*Failure {
	const tries = 200
	r := x.r
	x.how = "an explicit example"
	defer func() { x.how = "" }()
	var source choice.Source = choice.NoInput()
	random := search.New(0, nil, false).NewWorker(0)
	values := func() []any { return e.Values }
	if r.interleaved || e.Open {
		values = preserve(e.Values, r.host.Package)
	}
	for try, schedules := 1, 0; ; try++ {
		setup := x.capturing(choice.Latest)
		setup.Script = draw.NewScript(e.Site, values(), e.Open)
		if schedules > 0 {
			setup.Plan = schedule.Random(uint64(schedules))
		}
		result := x.execute(source, setup)
		if result.Outcome == draw.Passed && hasChoiceOfSchedule(result) && schedules < storedSchedules && !r.shouldStop() {
			schedules++
			source = choice.NoInput()
			continue
		}
		drewMore := result.Record.Len() > 0 && e.Open
		if (result.Outcome == draw.Rejected || result.Outcome == draw.Overrun) && drewMore && try < tries {
			source = random.Next(try)
			continue
		}
		r.verdict.countExplicit(result)
		switch unused := setup.Script.Unused(); {
		case result.Outcome == draw.Failed:
			f := newFailure(r, report.Example, result, true)
			f.Option, f.final = e.Site, true
			return []*Failure{f}
		case result.SkippedAtOnce():
		case schedules > 0 && result.Outcome != draw.Passed: // It has passed with another schedule.
		case result.Outcome == draw.Inconclusive:
			r.verdict.fail(usageError(e.Site, fmt.Sprintf("this Example checks nothing: it was given up at %s: %s", result.Site, result.Message)))
		case result.Outcome == draw.Rejected:
			r.verdict.fail(usageError(e.Site, fmt.Sprintf("this Example checks nothing: it is rejected by %s at %s. Change or remove it",
				result.Message, result.Site)))
		case result.Outcome == draw.Overrun:
			r.verdict.fail(usageError(e.Site, "this Example checks nothing: after its values, the property never stops drawing. Give it more values"))
		case result.Outcome == draw.Passed && unused > 0:
			r.verdict.fail(usageError(e.Site, "this Example has too many values: no draw took its last "+report.Plural(unused, "value")))
		}
		return nil
	}
}
