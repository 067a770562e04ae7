package hegel

import (
	"errors"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stats"
)

// account takes note of a result, and returns its status for the engine, unless the
// batch must end here.
func (w *worker) account(b *batch, x *execution, result *draw.Result) (status ffi.Status, ok bool) {
	r := w.r
	w.spare = result.Entries
	if result.Outcome == draw.Misused {
		return 0, false
	}
	if x.raced || b.race != nil {
		b.blameRace(r, result)
	}
	if result.Outcome == draw.Failed {
		return ffi.StatusInteresting, w.found(b, x, result)
	}
	if b.findings == nil {
		r.count(b.source, x, result)
	}
	switch result.Outcome {
	case draw.Rejected:
		return ffi.StatusInvalid, true
	case draw.Overrun:
		return ffi.StatusOverrun, true
	default:
		b.passed++
		return ffi.StatusValid, true
	}
}

// count tallies a case that did not fail. Only the search's are a fair sample.
func (r *run) count(from source, x *execution, result *draw.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if result.Outcome == draw.Passed {
		r.checked++
	}
	switch {
	case x.skippedAtOnce(result):
		r.skips++
		r.skipMessage = *x.skip.Load()
	case from != generated:
	case result.Outcome == draw.Passed:
		r.tally.AddValid(result.Observations, result.Histories)
	case result.Outcome == draw.Rejected:
		r.tally.AddRejected(stats.Rejection{Site: result.Site, Reason: result.Message})
	default:
		r.tally.Overrun++
	}
}

// target gives the engine each label's highest score, since it takes only one.
func (w *worker) target(tc ffi.TestCase, observations []stats.Observation) (err error) {
	var labels []string
	var best map[string]float64
	for _, o := range observations {
		if o.Kind != stats.Target {
			continue
		}
		label := validUTF8(o.Label)
		score, seen := best[label]
		if best == nil {
			best = map[string]float64{}
		}
		if !seen {
			labels, score = append(labels, label), o.Value
		}
		best[label] = max(score, o.Value)
	}
	for _, label := range labels {
		err = errors.Join(err, w.ctx.Target(tc, best[label], label))
	}
	return err
}
