package hegel

import (
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
)

// A worker runs batches, one after another, on one goroutine.
type worker struct {
	*line
	r       *run
	marker  *database.Marker
	suspect span // what to echo of the explicit and saved cases
	batches int
	spare   []journal.Entry

	// For printBlocked.
	current               atomic.Pointer[execution]
	firstFailure          atomic.Pointer[finding]
	lastSeen, lastPrinted *execution
}

func (r *run) newWorker() *worker {
	w := &worker{r: r, line: newLine()}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.crew = append(r.crew, w)
	return w
}

func (w *worker) free() {
	w.r.fail(w.line.free())
	w.marker.Remove()
}

// run drives b to its end, and reports whether it got there with nothing wrong.
func (w *worker) run(b *batch) bool {
	r := w.r
	handle, err := r.settings.start(w.ctx, b, r.key, w.output)
	if err != nil {
		r.fail(b.explain(err))
		return false
	}
	stuck := false
	defer func() {
		if !stuck {
			r.fail(w.ctx.RunFree(handle))
		}
	}()
	outcome := ffi.Outcome{}
	defer func() { w.report(b, outcome) }() // however the loop ends, no failure is lost
	for {
		if b.source == generated && b.executions%markEvery == 0 {
			w.marker.Write(database.Position{Seed: b.seed, Cases: b.cases, Done: b.executions})
		}
		var tc ffi.TestCase
		if b.slowest < heavy {
			tc, err = w.ctx.NextTestCase(handle)
		} else if tc, stuck, err = w.nextWithin(handle, r.clock.patience()); stuck {
			w.line, b.abandoned = newLine(), true
			return false
		}
		for _, text := range w.logged {
			r.say(text)
		}
		w.logged = w.logged[:0]
		if err == nil && tc == 0 {
			outcome, err = w.ctx.Outcome(handle)
		}
		if r.fail(err); err != nil || tc == 0 {
			return err == nil && outcome.Status == ffi.RunPassed
		}
		if !w.step(b, tc) {
			return false
		}
	}
}

// step runs, completes and frees one case. It reports whether the batch should go on.
func (w *worker) step(b *batch, tc ffi.TestCase) bool {
	// A queued call's error shows in the next one, which finds the case incomplete.
	defer func() { _ = w.ctx.Queue().TestCaseFree(tc) }()
	r := w.r
	b.executions++
	setup := draw.Setup{Host: &r.host, Known: b.known, Capture: b.blob() != "", Portable: b.portable()}
	now := time.Since(r.clock.start)
	r.logProgress(now)
	if b.findings == nil {
		if r.stopping.Load() || r.cancelled() || b.spent(now) {
			return false
		}
		if b.source <= revisited {
			setup.Age = b.executions
		}
	} else {
		// The engine asks for no capture until something has failed.
		capture, err := w.ctx.TestCaseShouldCapture(tc)
		if r.fail(err); err != nil {
			return false
		}
		setup.Capture = setup.Capture || capture
		// The case after the captured ones is one more check of the failure, and has to run.
		confirming := b.captured
		b.captured = setup.Capture
		if w.pace(b, now); !setup.Capture && !confirming && b.draining() {
			// The engine gives up its best case only once the rest of its candidates are turned down.
			_ = w.ctx.Queue().MarkComplete(tc, ffi.StatusOverrun, "")
			b.abandoned = b.cutShort && now > b.giveUp
			return !b.abandoned
		}
		setup.Quick = b.quick && !setup.Capture
		r.shrinks.Add(1)
	}

	x := w.newExecution(setup, b.echo.has(b.executions), b.executions)
	x.UseEngine(w.ctx, tc, w.spare)
	result := &b.last
	w.execute(x, result)
	status, ok := w.account(b, x, result)
	if ok && status == ffi.StatusValid {
		r.fail(w.target(tc, result.Observations))
	}
	if ok {
		_ = w.ctx.Queue().MarkComplete(tc, status, result.Origin)
	}
	return ok
}
