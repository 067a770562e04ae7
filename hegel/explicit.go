package hegel

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/token"
)

// runExample runs an explicit example, which needs no engine run.
func (w *worker) runExample(e example) {
	r := w.r
	b := &batch{source: explicit, replay: &replay{site: e.site}}
	x := w.newExecution(draw.Setup{Host: &r.host, Capture: true}, w.suspect.has(1), 0)
	x.UseScript(e.site, e.values, e.open)
	result := &b.last
	w.execute(x, result)
	w.account(b, x, result)
	w.report(b, ffi.Outcome{})
	switch unused := x.Unused(); {
	case x.skippedAtOnce(result), unused == 0 && e.open:
	case result.Outcome == draw.Rejected:
		r.fail(usageError(e.site, fmt.Sprintf("this Example checks nothing: it is rejected by %s at %s. Change or remove it",
			result.Message, result.Site)))
	case result.Outcome == draw.Passed && unused > 0:
		r.fail(usageError(e.site, fmt.Sprintf("this Example has too many values: no draw took its last %s", plural(unused, "value"))))
	}
}

// replayClaimed is whether any property has been the one that HEGEL_REPLAY names.
var replayClaimed atomic.Bool

// replayAsked runs HEGEL_REPLAY's case if that is for this property, and reports whether it was.
func (r *run) replayAsked(w *worker) bool {
	p := r.asked
	switch {
	case p == nil:
		return false
	case p.Property != token.Hash(r.key):
		if r.tb != nil && p.Test == r.testHash() {
			// A later property of the test may be the one.
			r.tb.Cleanup(func() {
				if !r.tb.Failed() && !replayClaimed.Load() {
					fmt.Fprintf(r.tb.Output(), "%s: HEGEL_REPLAY no longer fits this test: it names a property that did not run\n", r.site)
					r.tb.Fail()
				}
			})
		} else if r.tb != nil {
			r.say("HEGEL_REPLAY names another test's property, so this one runs as usual")
		}
		return false
	}
	replayClaimed.Store(true)
	if w.runReplay(*p); !r.interrupted() {
		r.announce("the failure is gone: the case in HEGEL_REPLAY passes. Unset it to search again")
	}
	return true
}

// testHash is how a token names r's test.
func (r *run) testHash() uint32 {
	if r.tb == nil {
		return 0
	}
	return token.Hash(testKey(r.tb.Name()))
}

// runReplay runs a token's case or search.
func (w *worker) runReplay(p replay) {
	r := w.r
	b := &batch{source: replayed, replay: &p, phases: ffi.PhaseGenerate, echo: w.suspect}
	if p.Blob == "" {
		b.source, b.seed, b.cases = revisited, p.Seed, p.Cases
		if !p.NoTarget {
			b.phases |= ffi.PhaseTarget
		}
		if !p.NoShrink {
			b.phases |= ffi.PhaseShrink
		}
	}
	if !w.run(b) || p.Blob == "" || r.failed() || r.skipped() {
		return
	}
	switch last := &b.last; {
	case last.Outcome == draw.Rejected:
		r.fail(b.explain(fmt.Errorf("its case is rejected by %s at %s", last.Message, last.Site)))
	case last.Outcome == draw.Passed && last.Choices >= p.Choices:
	case last.Outcome == draw.Overrun && last.Choices >= p.Choices && p.Open:
		r.checked++ // it got past the point where it failed, which is where its choices end
	default:
		r.fail(b.explain(errors.New("the property's draws have changed since it was made")))
	}
}

// explain puts err down to the batch's token, if it has one.
func (b *batch) explain(err error) error {
	switch {
	case b.replay == nil:
		return err
	case b.replay.site == nil:
		return fmt.Errorf("HEGEL_REPLAY no longer fits this property: %w. Unset it to search again", err)
	default:
		return usageError(b.replay.site, fmt.Sprintf("this Replay no longer fits the property: %v. Remove it", err))
	}
}
