package hegel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
)

// A finding is the execution that stands for one bug: the latest that was captured, or
// else the first, since a flaky failure may never come back.
type finding struct {
	draw.Result
	captured bool
	order    int
}

// found keeps a failing result if it is the best for its origin. It reports false if
// another worker failed first.
func (w *worker) found(b *batch, x *execution, result *draw.Result) bool {
	r := w.r
	if b.findings == nil {
		if !r.finder.CompareAndSwap(nil, w) && r.finder.Load() != w {
			return false
		}
		r.stopping.Store(true)
		b.findings, b.failedOn = map[string]*finding{}, r.casesSoFar()+1
	}
	b.known = result.Origin
	earlier := b.findings[result.Origin]
	if earlier == nil || x.Capture && !result.Spoiled {
		f := &finding{*result, x.Capture, len(b.findings)}
		if earlier != nil {
			f.order = earlier.order
		}
		b.findings[result.Origin], w.spare = f, nil
		w.firstFailure.CompareAndSwap(nil, f)
	}
	return true
}

func (r *run) casesSoFar() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return int64(r.tally.Valid + r.tally.Rejected + r.tally.Overrun + r.skips)
}

const raceOrigin = "data race"

// blameRace fails the case in which the race detector spoke up. It will not do so again,
// so the case cannot be shrunk, and its replays have to be failed on trust.
func (b *batch) blameRace(r *run, result *draw.Result) {
	first := b.race == nil
	if !first && (result.Choices != b.race.Choices || !journal.SameInput(result.Entries, b.race.Entries)) {
		return
	}
	message := "the race detector reported a data race during this case; its report is above"
	result.Entries = append(result.Entries, journal.Entry{Kind: journal.Failure, Text: message})
	result.Outcome, result.Verdict = draw.Failed, draw.Verdict{Site: r.site, Origin: raceOrigin, Message: message}
	if first {
		b.race = &finding{Result: *result}
	}
}

// report adds what came of b to the verdict.
func (w *worker) report(b *batch, outcome ffi.Outcome) {
	r := w.r
	bugs := outcome.Failures
	if len(bugs) > 0 {
		r.engineKnows.Store(true)
	}
	if len(bugs) == 0 {
		// The engine ignores a failure in a case that it went on to end, and names none
		// if the run broke off.
		byOrder := func(a, b *finding) int { return cmp.Compare(a.order, b.order) }
		if all := slices.SortedFunc(maps.Values(b.findings), byOrder); len(all) > 0 {
			bugs = []ffi.Bug{{Origin: all[0].Origin}}
		}
	}
	if b.findings[raceOrigin] != nil && !slices.ContainsFunc(bugs, func(bug ffi.Bug) bool { return bug.Origin == raceOrigin }) {
		bugs = append(bugs, ffi.Bug{Origin: raceOrigin})
	}
	slices.SortFunc(bugs, func(x, y ffi.Bug) int { return cmp.Compare(b.findings[x.Origin].order, b.findings[y.Origin].order) })
	for i, bug := range bugs {
		f := r.describe(b, b.findings[bug.Origin], bug)
		if len(bugs) > 1 {
			f.headline = fmt.Sprintf("bug %d of %d: %s", i+1, len(bugs), f.headline)
		}
		r.fail(f)
	}
	if outcome.Status == ffi.RunErrored {
		r.fail(r.explainOutcome(outcome))
	}
}
