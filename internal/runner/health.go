package runner

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stats"
)

// health ends a search that cannot do its job. It is safe from any goroutine.
type health struct {
	r *run
	// tooLarge counts the cases that reached the limit on choices.
	tooLarge atomic.Int32
}

// Most checks apply only until this many cases have passed.
const healthyAfter = 10

// check looks at the case with the given number, after which the search has made so many cases
// in the given time. It aborts the run if that should not go on.
func (h *health) check(number int, result *draw.Result, made progress, elapsed time.Duration) {
	if made.valid >= healthyAfter && result.Outcome == draw.Passed {
		return
	}
	r := h.r
	enabled := func(check settings.HealthChecks) bool {
		return r.settings.Suppressed&check == 0 && made.valid < healthyAfter
	}
	if result.Outcome == draw.Inconclusive {
		checkConclusive(r, healthyAfter)
		return
	}
	choices := len(result.Record.Choices)
	if result.Outcome == draw.Overrun && choices >= choice.MaxChoices {
		h.tooLarge.Add(1)
	}
	var err error
	switch {
	case number == 0 && choices > choice.MaxChoices/2 && enabled(settings.LargeInitialCase):
		err = errors.New("health check LargeInitialCase: even the simplest case makes more than 524288 primitive draws, " +
			"half of the limit of 1048576. Lower a MinLen, end any loop that draws until it is lucky, " +
			"or allow it with hegel.SuppressHealthChecks(hegel.LargeInitialCase) and hegel.UnboundedChoices(true)")
	case h.tooLarge.Load() >= 20 && enabled(settings.CasesTooLarge):
		err = errors.New("health check CasesTooLarge: cases keep passing the limit of 1048576 primitive draws. " +
			"Draw less, or lift the limit with hegel.UnboundedChoices(true)")
	case elapsed > 30*time.Second && enabled(settings.TooSlow):
		err = errors.New("health check TooSlow: fewer than 10 cases passed in 30 seconds. " +
			"Make the property faster, or allow it with hegel.SuppressHealthChecks(hegel.TooSlow)")
	// A search that finds one valid case in 100 is left to finish.
	case made.valid == 0 && made.rejected >= 50 && enabled(settings.FilterTooMuch),
		made.rejected+made.overrun >= 100*(made.valid+10):
		err = tooManyRejected(r)
	default:
		return
	}
	if _, skipped := r.verdict.allSkipped(); skipped || r.verdict.found.Load() {
		r.verdict.aborted.Store(true) // There is something better to say.
		return
	}
	r.verdict.fail(err)
}

// checkConclusive fails a search in which the inconclusive cases outnumber the valid ones by more than margin.
func checkConclusive(r *run, margin int) {
	v := &r.verdict
	v.mu.Lock()
	count, last, made := v.inconclusive, v.lastInconclusive, v.progressLocked()
	v.mu.Unlock()
	if count > made.valid+margin && !r.shouldStop() && !v.found.Load() {
		v.fail(fmt.Errorf("checked too little: %d of %s neither passed nor failed. The last was given up at %s: %s",
			count, report.Plural(made.total(), "case"), last.Site, last.Message))
	}
}

// variety holds the first few different cases that passed, and that were rejected, as their blobs.
type variety struct{ passed, rejected []string }

const fewPassed, manyRejected = 3, 25

func (v *variety) add(result *draw.Result) {
	if len(v.passed) >= fewPassed || result.Outcome == draw.Inconclusive {
		return
	}
	list := &v.passed
	if result.Outcome != draw.Passed {
		list = &v.rejected
	}
	if len(*list) < manyRejected {
		if blob := string(result.Record.AppendPayload(nil)); !slices.Contains(*list, blob) {
			*list = append(*list, blob)
		}
	}
}

// checkVariety fails a search that made up its number of cases by repeating one or two, such as
// the empty input, because the property rejected all the others.
func checkVariety(r *run, spaceCovered bool) {
	v := &r.verdict.variety
	if len(v.passed) == 0 || len(v.passed) >= fewPassed || len(v.rejected) < manyRejected || spaceCovered ||
		r.settings.Suppressed&settings.FilterTooMuch != 0 || r.shouldStop() || r.verdict.found.Load() {
		return
	}
	r.verdict.fail(tooManyRejected(r))
}

func tooManyRejected(r *run) error {
	v := &r.verdict
	v.mu.Lock()
	defer v.mu.Unlock()
	made := v.progressLocked()
	complaint := "checked nothing"
	if made.valid > 0 {
		complaint = "checked too little"
	}
	why, count := v.tally.CommonestRejection()
	if v.skips > count {
		why, count = stats.Rejection{Site: r.Site, Reason: "Skip in the property"}, v.skips
	}
	cause := ""
	if count > 0 {
		cause = fmt.Sprintf(", %d of them by %s at %s", count, why.Reason, why.Site)
	}
	if inputs := len(v.variety.passed); made.valid > inputs && inputs < fewPassed {
		cause += ", and the others had only " + report.Plural(inputs, "different input")
	}
	return fmt.Errorf("%s: %d of %s were rejected%s.\n"+
		"Generate input that meets the condition, with bounds, gen.Map or gen.Custom, instead of rejecting what does not.\n"+
		"If it is only rare, hegel.SuppressHealthChecks(hegel.FilterTooMuch) keeps trying, down to 1 case in 100",
		complaint, made.rejected+made.overrun, report.Plural(made.total(), "case"), cause)
}
