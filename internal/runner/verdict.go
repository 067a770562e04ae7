package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/stats"
)

// A verdict is what a run has found so far. Its methods are safe from any goroutine.
type verdict struct {
	// found is whether any case has failed. aborted is whether the run must end for another
	// reason, and misused whether that is a usage error.
	found, aborted, misused atomic.Bool
	// outerSkipped is whether a case called Skip on the outer test.
	outerSkipped atomic.Bool

	mu sync.Mutex // guards the rest while workers run
	// failures has one entry for each report.
	failures []*Failure
	errs     []error
	closed   bool
	// tally counts the cases of the search, which alone are a fair sample.
	tally   stats.Tally
	variety variety
	// checked counts the cases that passed in any phase, and skips those that called Skip before they drew.
	checked, skips int
	skipMessage    string
	// inconclusive counts the cases of the search that neither passed nor failed.
	inconclusive     int
	lastInconclusive draw.Cause
	scores           []stats.Observation // the highest of each Target label
}

// fail adds err, unless it is nil, and aborts the run. It reports false if the verdict has been given.
func (v *verdict) fail(err error) bool {
	if err == nil {
		return true
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.closed {
		return false
	}
	v.aborted.Store(true)
	if isUsageError(err) {
		v.misused.Store(true)
	}
	// Workers tend to meet the same trouble.
	if !slices.ContainsFunc(v.errs, func(earlier error) bool { return earlier.Error() == err.Error() }) {
		v.errs = append(v.errs, err)
	}
	return true
}

// add adds a failure, unless its bug is known. If separate is false, the first report only
// names the later bugs, apart from any that could not be found again.
func (v *verdict) add(f *Failure, separate bool) {
	v.found.Store(true)
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case slices.ContainsFunc(v.failures, func(known *Failure) bool { return known.Result.Origin == f.Result.Origin }):
		f.forget()
	case separate || len(v.failures) == 0 || f.Shrinking == report.Race || f.Shrinking == report.Spinning:
		v.failures = append(v.failures, f)
	default:
		v.failures[0].noteOther(f.Result, false)
	}
}

// all returns the usage errors, then the failures, and then any other errors.
func (v *verdict) all() (all []error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	all = slices.DeleteFunc(slices.Clone(v.errs), func(err error) bool { return !isUsageError(err) })
	for _, f := range v.failures {
		all = append(all, f)
	}
	return append(all, slices.DeleteFunc(slices.Clone(v.errs), isUsageError)...)
}

// close says that the verdict is about to be given.
func (v *verdict) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.closed = true
}

// countExplicit counts a case that is no part of the search.
func (v *verdict) countExplicit(result *draw.Result) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.countAny(result)
}

// countAny counts what every phase counts, and reports whether the case was skipped before it drew.
func (v *verdict) countAny(result *draw.Result) (skipped bool) {
	if result.Outcome == draw.Passed {
		v.checked++
	} else if result.SkippedAtOnce() {
		v.skips++
		v.skipMessage, skipped = *result.Skip, true
	}
	return skipped
}

// A progress is how many cases a search has made.
type progress struct {
	valid, rejected, overrun, inconclusive int
	// varied is whether several different cases have passed.
	varied bool
}

// countSearched counts a case of the search, and returns the totals.
func (v *verdict) countSearched(result *draw.Result) progress {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.variety.add(result)
	switch {
	case v.countAny(result):
	case result.Outcome == draw.Passed:
		v.tally.AddValid(result.Observations, result.Histories)
	case result.Outcome == draw.Rejected:
		v.tally.AddRejected(stats.Rejection{Site: result.Site, Reason: result.Message})
	case result.Outcome == draw.Overrun:
		v.tally.Overrun++
	case result.Outcome == draw.Inconclusive:
		v.inconclusive++
		v.lastInconclusive = result.Cause
	}
	return v.progressLocked()
}

// countPlain is countSearched for n cases that passed, and observed nothing.
func (v *verdict) countPlain(n int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.checked += n
	v.tally.Valid += n
}

func (v *verdict) progressLocked() progress {
	return progress{v.tally.Valid, v.tally.Rejected + v.skips, v.tally.Overrun, v.inconclusive, len(v.variety.passed) >= fewPassed}
}

func (v *verdict) progress() progress {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.progressLocked()
}

func (p progress) total() int { return p.valid + p.rejected + p.overrun + p.inconclusive }

func (v *verdict) noteScores(observations []stats.Observation) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.scores = stats.BestScores(v.scores, observations)
}

// allSkipped reports whether every case called Skip before it drew, and returns the last message.
func (v *verdict) allSkipped() (message string, skipped bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.skipMessage, v.skips > 0 && v.checked+v.tally.Rejected+v.tally.Overrun+v.inconclusive+len(v.errs)+len(v.failures) == 0
}

// interrupted reports whether the run failed, was skipped or was cut short. It fails a run that
// was cut short, which has not checked what it was asked to.
func interrupted(r *run) bool {
	v := &r.verdict
	if len(v.all()) == 0 && r.cancelled() {
		v.fail(fmt.Errorf("stopped after %s: %w", report.Plural(v.progress().valid, "case"), context.Cause(r.Context)))
	}
	if len(v.all()) == 0 && r.watch.disturbed() {
		v.fail(fmt.Errorf("stopped after %s: a case that was discarded in mid-draw was still running after its CaseTimeout",
			report.Plural(v.progress().valid, "case")))
	}
	_, skipped := v.allSkipped()
	return len(v.all()) > 0 || skipped || v.outerSkipped.Load()
}

// judge fails a run in which no case did, but which checked less than it should have.
func judge(r *run) {
	if interrupted(r) {
		return
	}
	v := &r.verdict
	t := &v.tally
	switch blocked, missing, short := t.Blocked(), t.NeverRan(), t.Shortfalls(); {
	case v.checked == 0 && t.Rejected+t.Overrun > 0:
		v.fail(tooManyRejected(r))
	case v.checked == 0:
		v.fail(errors.New("checked nothing: no case ran. Turn the generate phase on, or add an Example"))
	case blocked != nil:
		v.fail(fmt.Errorf("checked nothing: no rule of a state machine could ever run. In %s, each of %q "+
			"was blocked by its When, or rejected by Assume or an empty pool", report.Plural(t.Valid, "case"), blocked))
	case len(missing) > 0:
		v.fail(fmt.Errorf("checked too little: in %s, no step completed these rules that are marked MustRun: %q.\n"+
			"Each was blocked by its When, or rejected by Assume or an empty pool. "+
			"Check its condition, or give more weight to the rules that lead to it", report.Plural(t.Valid, "case"), missing))
	case short != nil:
		v.fail(uncovered(short, t.Valid))
	}
	// An inconclusive case may hide a bug, so that is always said.
	if r.tb != nil && testIsVerbose() || r.settings.Statistics || v.inconclusive > 0 {
		r.log.announce(summary(r))
	}
}

func summary(r *run) string {
	v := &r.verdict
	p := v.progress()
	text := fmt.Sprintf("%s passed, %d rejected, in %v (seed %d)", report.Plural(v.checked, "case"),
		p.rejected+p.overrun, r.watch.elapsed().Round(100*time.Microsecond), r.settings.Seed)
	if p.inconclusive > 0 {
		text += fmt.Sprintf("\n%d more neither passed nor failed. The last was given up at %s: %s",
			p.inconclusive, v.lastInconclusive.Site, v.lastInconclusive.Message)
	}
	if table := v.tally.Table(); table != "" {
		text += "\n" + table
	}
	return text
}

func uncovered(short []stats.Shortfall, cases int) error {
	var lines []string
	for _, s := range short {
		lines = append(lines, fmt.Sprintf("Cover %q was hit by %s of the cases (%d of %d), but needs %s",
			s.Label, stats.Percent(s.Share), s.Cases, cases, stats.Need(s.Required)))
	}
	return fmt.Errorf("checked too little: %s.\nChange the generators to make such input more often", strings.Join(lines, "\n"))
}
