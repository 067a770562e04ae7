package hegel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/stats"
)

// judge fails a run in which no case did, but which checked less than it should have.
func (r *run) judge() {
	r.mu.Lock()
	rules, short := r.tally.Blocked(), r.tally.Shortfalls()
	nothing := r.checked == 0
	r.mu.Unlock()
	switch {
	case r.interrupted():
		return
	case nothing && r.tally.Rejected > 0:
		r.fail(r.tooManyRejected())
	case nothing:
		r.fail(errors.New("checked nothing: no case ran. Turn the generate phase on, or add an Example"))
	case rules != nil:
		r.fail(fmt.Errorf("checked nothing: no rule of a state machine could ever run. In %s, each of %q "+
			"was blocked by its When, or rejected by Assume or an empty pool", plural(r.tally.Valid, "case"), rules))
	case short != nil:
		r.fail(r.uncovered(short))
	}
	r.summarize()
}

// interrupted reports whether the run failed, was skipped or was cancelled. It fails a
// cancelled one, which has not checked what it was asked to.
func (r *run) interrupted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.errs) == 0 && r.cancelled() {
		r.failLocked(fmt.Errorf("stopped after %s: %w", plural(r.tally.Valid, "case"), context.Cause(r.ctx)))
	}
	return len(r.errs) > 0 || r.skipped() || r.outerSkipped.Load()
}

// skipped reports whether every case called Skip before it drew.
func (r *run) skipped() bool {
	return r.skips > 0 && r.checked == 0 && r.tally.Rejected+r.tally.Overrun == 0 && len(r.errs) == 0
}

func (r *run) summarize() {
	verbose := r.tb != nil && verbose()
	if !verbose && !r.settings.statistics {
		return
	}
	text := fmt.Sprintf("%s passed, %d rejected, in %v (seed %d)", plural(r.checked, "case"),
		r.tally.Rejected+r.tally.Overrun+r.skips, time.Since(r.clock.start).Round(100*time.Microsecond), r.settings.seed)
	if table := r.tally.Table(); table != "" {
		text += "\n" + table
	}
	r.announce(text)
}

// explainOutcome words why the engine gave up on a run.
func (r *run) explainOutcome(outcome ffi.Outcome) error {
	r.mu.Lock()
	skipped := r.skipped()
	r.mu.Unlock()
	switch {
	case skipped:
		r.stopping.Store(true)
		return nil
	case outcome.Check == ffi.CheckFilterTooMuch, outcome.Kind == ffi.KindUnsatisfiable && r.tally.Overrun == 0:
		return r.tooManyRejected()
	case outcome.Check == ffi.CheckTooSlow:
		return errors.New("health check TooSlow: fewer than 10 cases passed in 30 seconds. " +
			"Make the property faster, or allow it with hegel.SuppressHealthChecks(hegel.TooSlow)")
	case outcome.Check == ffi.CheckLargeInitialTestCase:
		return errors.New("health check LargeInitialCase: even the simplest case makes more than 524288 primitive draws, " +
			"half of the engine's limit of 1048576. Lower a MinLen, end any loop that draws until it is lucky, " +
			"or allow it with hegel.SuppressHealthChecks(hegel.LargeInitialCase) and hegel.UnboundedChoices(true)")
	case outcome.Check == ffi.CheckTestCasesTooLarge:
		return errors.New("health check CasesTooLarge: cases keep passing the engine's limit of 1048576 primitive draws. " +
			"Draw less, or lift the limit with hegel.UnboundedChoices(true)")
	default:
		return errors.New("the engine stopped the run: " + outcome.Message)
	}
}

func (r *run) tooManyRejected() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &r.tally
	verdict := "checked nothing"
	if t.Valid > 0 {
		verdict = "checked too little"
	}
	rejected := t.Rejected + r.skips
	why, count := t.CommonestRejection()
	if r.skips > count {
		why, count = stats.Rejection{Site: r.site, Reason: "Skip in the property"}, r.skips
	}
	cause := ""
	if count > 0 {
		cause = fmt.Sprintf(", %d of them by %s at %s", count, why.Reason, why.Site)
	}
	return fmt.Errorf("%s: %d of %s were rejected%s.\n"+
		"Generate input that meets the condition, with bounds, gen.Map or gen.Custom, instead of rejecting what does not.\n"+
		"If it is only rare, hegel.SuppressHealthChecks(hegel.FilterTooMuch) keeps trying, down to 1 case in 100",
		verdict, rejected, plural(rejected+t.Valid+t.Overrun, "case"), cause)
}

func (r *run) uncovered(short []stats.Shortfall) error {
	var errs []error
	for _, s := range short {
		errs = append(errs, fmt.Errorf("Cover %q was hit by %s of the cases (%d of %d), but needs %s",
			s.Label, stats.Percent(s.Share), s.Cases, r.tally.Valid, stats.Need(s.Required)))
	}
	return fmt.Errorf("checked too little: %w.\nChange the generators to make such input more often", errors.Join(errs...))
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
