package hegel

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stats"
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

// A source is where the cases of a batch come from.
type source uint8

const (
	generated source = iota
	revisited        // generated, but no part of this run's search
	saved
	replayed
	explicit
	fuzzed
)

// A batch is one engine run: how to start it, and what has come of it so far.
type batch struct {
	source   source
	seed     uint64
	cases    int
	phases   ffi.Phases
	database string
	replay   *replay
	until    time.Duration // when to stop searching, from the run's start; 0 for never
	healthy  bool          // whether an earlier batch has passed the health checks
	echo     span

	executions int
	passed     int
	failedOn   int64               // the number of the case that failed first
	findings   map[string]*finding // by origin
	known      string              // the origin of the latest
	race       *finding
	captured   bool          // whether the last execution was
	cutShort   bool          // whether shrinking was stopped
	giveUp     time.Duration // when to stop waiting for the engine to end such a shrink
	abandoned  bool          // whether the engine was left before it gave its best case
	lastPaced  time.Duration // since the run's start
	paced      int
	pacedTime  time.Duration
	slowest    time.Duration
	quick      bool
	last       draw.Result
}

func (b *batch) blob() string {
	if b.replay == nil {
		return ""
	}
	return b.replay.Blob
}

// spent reports whether a batch that has found nothing should end early. One that goes back
// to a crash ends with its echo, since a crash after that would go unseen.
func (b *batch) spent(now time.Duration) bool {
	return b.until > 0 && b.executions > 1 && now > b.until || b.echo.through > 0 && b.executions > b.echo.through
}

// portable reports whether b's cases began on a fuzzer's tape.
func (b *batch) portable() bool { return b.source == fuzzed || b.replay != nil && b.replay.Portable }

// A span is a range of executions, which excludes its start.
type span struct{ after, through int }

var echoAll = span{0, math.MaxInt}

func (s span) has(n int) bool { return s.after < n && n <= s.through }

// The marker is brought up to date after this many executions.
const markEvery = 128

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

// pace times the executions after a failure, and ends the shrink if time is short.
func (w *worker) pace(b *batch, now time.Duration) {
	c := &w.r.clock
	if b.lastPaced > 0 {
		b.slowest = max(b.slowest, now-b.lastPaced)
		b.paced++
		b.pacedTime += now - b.lastPaced
		// Unwinding takes a few microseconds.
		b.quick = b.pacedTime < time.Duration(b.paced)*40*time.Microsecond && !c.virtual && !w.r.synctest
	}
	b.lastPaced = now
	// This candidate and the final replay may each be as slow as any so far.
	if !b.cutShort && (w.r.cancelled() || !c.windDown.IsZero() && now+2*b.slowest > c.windDown.Sub(c.start)) {
		b.cutShort, b.giveUp = true, now+c.patience()
	}
}

// Only a shrink with executions this slow can have a value big enough to hold up the engine.
const heavy = time.Millisecond

// draining reports whether the shrinker's candidates are to go unrun.
func (b *batch) draining() bool { return b.cutShort || b.race != nil && len(b.findings) == 1 }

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
