package hegel

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choices"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/tape"
)

// Fuzz makes a fuzz target of a property. Under go test -fuzz, the fuzzer's bytes decide
// the draws, so coverage guides the search. A failure is shrunk and reported as by [Test].
//
// A plain go test replays the corpus, and also runs the search that Test would, as the
// subtest of the seed input that Fuzz adds.
func Fuzz(f *testing.F, property func(*T), options ...Option) {
	z := &fuzzer{
		name: f.Name(), site: stack.Locate().Line, property: property, options: options,
		worker: testFlag("fuzzworker") == true, reports: map[string][]error{},
	}
	f.Add(blankTape)
	f.Fuzz(z.try)
}

// blankTape gives the fuzzer bytes to change in place. It reads as the simplest case.
var blankTape = make([]byte, 64)

// Go trims each input that it keeps to the bytes that matter, and could then reach the next
// draw only by inserting a byte at the very end. Ignoring shorter inputs than this leaves
// bytes for it to change in place, which it does several times as often.
const minFuzzInput = 16

// Go kills a fuzz worker that spends 10 seconds on one input.
const fuzzShrinkTime = 5 * time.Second

type fuzzer struct {
	name     string
	site     *stack.Frame
	property func(*T)
	options  []Option
	worker   bool // whether this process is one of go test -fuzz's

	searched bool
	prepared *run
	reports  map[string][]error // by origin: Go repeats a failure as it trims the bytes
}

func (z *fuzzer) newRun(t *testing.T) *run {
	r := newRun(z.site, t, z.property, z.options)
	if r.key = r.name; r.key == "" {
		r.key = testKey(z.name)
	}
	return r
}

func (z *fuzzer) try(t *testing.T, input []byte) {
	if !z.worker && !z.searched && bytes.Equal(input, blankTape) {
		z.searched = true
		r := z.newRun(t)
		r.concludeAfter(func() { r.watch(r.check) })
		return
	}
	if z.worker && len(input) < minFuzzInput {
		return
	}
	if z.prepared == nil {
		r := z.newRun(t)
		if r.concludeAfter(func() { r.watch(func() { r.withEngine(func(*worker) {}) }) }); t.Failed() {
			return
		}
		z.prepared = r
	}

	// This is the fuzzer's inner loop, so the run is the least that one case needs.
	r := &run{config: z.prepared.config, property: z.property, tb: t, site: z.site, healthy: true}
	r.host, r.workers = z.prepared.host, 1
	r.host.Late = r.late
	first := &batch{source: fuzzed}
	r.concludeAfter(func() {
		defer r.end()
		w := &worker{r: r}
		if w.runTape(first, tape.New(input), false); first.last.Outcome == draw.Failed {
			for _, err := range z.report(t, input, first) {
				r.fail(err)
			}
		}
	})
	if outcome := first.last.Outcome; outcome == draw.Rejected || outcome == draw.Overrun {
		t.SkipNow()
	}
}

// runTape runs one case from a tape, as the batch b.
func (w *worker) runTape(b *batch, input *tape.Tape, capture bool) {
	x := w.newExecution(draw.Setup{Host: &w.r.host, Capture: capture}, false, 1)
	x.UseTape(input)
	w.execute(x, &b.last)
	w.account(b, x, &b.last)
}

// report shrinks a failing input, unless its bug has been shrunk already.
func (z *fuzzer) report(t *testing.T, input []byte, first *batch) []error {
	test, origin := t.Name(), first.last.Origin
	if z.worker {
		test = z.subtest(input)
	}
	errs := z.reports[origin]
	if errs == nil || !z.worker {
		r := z.newRun(t)
		if z.worker {
			r.clock.windDown = time.Now().Add(fuzzShrinkTime)
		}
		r.watch(func() { r.withEngine(func(w *worker) { w.shrinkTape(input, first) }) })
		errs = r.errs
		z.reports[origin] = errs
	}
	for _, err := range errs {
		if f, ok := errors.AsType[*Failure](err); ok {
			f.rerun = report.Rerun(test, "")
		}
	}
	return errs
}

// subtest returns the name that a plain go test gives to input, once it is in the corpus.
func (z *fuzzer) subtest(input []byte) string {
	if bytes.Equal(input, blankTape) {
		return z.name
	}
	value := fmt.Appendf(nil, "[]byte(%q)", input)
	dir := filepath.Join("testdata", "fuzz", z.name)
	saved, _ := os.ReadDir(dir) // there may be no corpus yet
	for _, file := range saved {
		if contents, _ := os.ReadFile(filepath.Join(dir, file.Name())); bytes.Contains(contents, value) {
			return z.name + "/" + file.Name()
		}
	}
	// Go names a new file after its contents.
	hash := sha256.Sum256(fmt.Appendf(nil, "go test fuzz v1\n%s\n", value))
	return fmt.Sprintf("%s/%x", z.name, hash[:8])
}

// shrinkTape has the engine shrink a tape's failure, which is the batch first. If that
// comes to nothing, the tape's own draws are reported.
func (w *worker) shrinkTape(input []byte, first *batch) {
	r := w.r
	again, recording := &batch{source: fuzzed}, tape.New(input)
	recording.Record = &choices.List{}
	w.runTape(again, recording, true)
	if again.findings == nil {
		w.report(first, ffi.Outcome{})
		return
	}
	if dir, err := os.MkdirTemp("", "hegel"); err == nil {
		defer func() { _ = os.RemoveAll(dir) }() // the report matters more
		if recording.Record.Plant(dir, validUTF8(r.key)) == nil {
			r.stopping.Store(false)
			w.run(&batch{source: fuzzed, database: dir, phases: ffi.PhaseReuse | r.settings.phases&ffi.PhaseShrink})
		}
	}
	if !r.failed() {
		w.report(again, ffi.Outcome{})
	}
}
