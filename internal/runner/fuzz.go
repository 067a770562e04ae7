package runner

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stats"
)

// Fuzz makes a fuzz target of p.
//
// Under go test -fuzz, this process is either the coordinator, which runs no input, or one of
// its workers. Otherwise Go calls the target with each input of the corpus, as a subtest.
func Fuzz(f *testing.F, p *Property) {
	z := &fuzzer{
		p: p, corpus: corpus{target: f.Name()}, key: cmp.Or(p.Name, testKey(f.Name())),
		isWorker: testFlag("fuzzworker") == true, reports: map[string][]*Failure{},
	}
	f.Add(blankInput)
	if z.isWorker {
		z.notes = inheritedNotes()
	} else if isFuzzed(f) {
		notes := newNotes(f)
		defer func() {
			if !f.Failed() && !f.Skipped() {
				notes.judge(f, logger{f, p.Output, p.Site}, &z.corpus)
			}
		}()
	}
	f.Fuzz(z.try)
}

// blankInput gives the fuzzer bytes to change in place. It reads as the simplest case.
var blankInput = append([]byte(choice.InputMarker), make([]byte, 64)...)

// Go trims each input that it keeps to the bytes that matter, and could then reach the next draw
// only by inserting a byte at the very end. Ignoring inputs that are shorter than minFuzzInput
// leaves bytes for it to change in place, which it does several times as often.
const minFuzzInput = len(choice.InputMarker) + 16

// Go kills a fuzz worker that spends 10 seconds on one input.
const fuzzShrinkTime = 5 * time.Second

// A fuzzer runs a property on one input after another.
type fuzzer struct {
	p        *Property
	key      string
	corpus   corpus
	isWorker bool
	notes    *notes // nil unless this is a worker

	// sawBlank is whether blankInput has been run. It comes after the seeds that the user added.
	sawBlank bool
	settings *settings.Settings // nil until they have been resolved
	noEngine error
	// scratch is the executor for inputs that are not known to fail.
	scratch executor
	// reports holds the failures by the origin that led to them, because Go repeats a failure
	// many times while it trims the input.
	reports map[string][]*Failure
}

// check calls work in a new run of t, and gives t the verdict.
func (z *fuzzer) check(t *testing.T, work func(*executor)) *run {
	r := newRun(z.p, t, z.key)
	if z.isWorker {
		r.watch.windDown = time.Now().Add(fuzzShrinkTime)
	}
	r.concludeIfExited(func() { r.start(work) })
	return r
}

func (z *fuzzer) try(t *testing.T, input []byte) {
	isBlank := !z.sawBlank && bytes.Equal(input, blankInput)
	if isBlank {
		z.sawBlank = true
		z.checkWithoutInput(t)
		if !z.isWorker || t.Failed() {
			return
		}
	}
	if z.isWorker && len(input) < minFuzzInput && z.pastSeeds(input) {
		return
	}
	if z.settings == nil {
		r := z.check(t, func(*executor) {})
		if r.conclude() {
			return
		}
		z.settings, z.noEngine = &r.settings, r.host.NoEngine
	}

	// This is the fuzzer's inner loop, so the run is not started, and has only what a case needs.
	r, x := newRun(z.p, t, z.key), &z.scratch
	r.use(*z.settings)
	r.host.NoEngine = z.noEngine
	x.use(r)
	source := choice.NewInput(input, func(seed uint64, request *choice.Request) (choice.Choice, error) {
		// If the fuzzer has damaged the marker, a corpus file that it wrote now would always need the engine. A
		// worker cannot be sure whether its first inputs are seeds, so without the engine it leaves those to a plain go test.
		switch {
		case z.isWorker && z.pastSeeds(input):
		case z.isWorker && z.noEngine != nil && z.corpus.fileOf(input) == "":
			z.notes.mark(noEngineNote)
		default:
			return sample(r, seed, request)
		}
		return choice.Choice{}, choice.ErrRejected
	})
	var result *draw.Result
	r.concludeIfExited(func() {
		defer r.verdict.close()
		setup := x.logging(source.Layout())
		if r.interleaved {
			setup.Plan = schedule.Random(uint64(crc32.ChecksumIEEE(input)))
		}
		result = x.execute(source, setup)
	})
	switch {
	case r.conclude():
	case result.Outcome == draw.Failed:
		z.report(t, input, newFailure(r, report.Fuzz, result, false))
	case result.Outcome != draw.Passed:
		z.notes.rejected(result)
		t.SkipNow()
	case !slices.ContainsFunc(result.Histories, tookNoStep):
		z.notes.mark(passedNote)
	}
}

func tookNoStep(h stats.History) bool {
	return !slices.ContainsFunc(h.Rules, func(r stats.Rule) bool { return r.Ran > 0 })
}

// pastSeeds reports whether input was made by the fuzzer, and is no seed that the user gave.
func (z *fuzzer) pastSeeds(input []byte) bool {
	z.corpus.sawGenerated = z.corpus.sawGenerated || z.sawBlank || bytes.HasPrefix(input, []byte(choice.InputMarker))
	return z.corpus.sawGenerated && z.corpus.fileOf(input) == ""
}

// checkWithoutInput runs what Test would. A worker leaves out the search, which is the fuzzer's job.
func (z *fuzzer) checkWithoutInput(t *testing.T) {
	if !z.isWorker {
		z.check(t, check).conclude()
		return
	}
	r := z.check(t, func(x *executor) { x.r.runPhases(x, runExplicit, replaySaved) })
	for _, f := range r.verdict.failures {
		f.Rerun = report.Rerun(z.corpus.target, "")
	}
	if !r.conclude() {
		z.notes.mark(examplesNote)
	}
}

// report shrinks the failure of an input, unless its bug has been shrunk already, and fails t.
func (z *fuzzer) report(t *testing.T, input []byte, found *Failure) {
	test, origin := t.Name(), found.Result.Origin
	if z.isWorker {
		test = z.corpus.subtestOf(input)
	}
	r := newRun(z.p, t, z.key)
	if known := z.reports[origin]; known != nil && z.isWorker {
		r.verdict.failures = known
	} else {
		// Go drops the result of a worker that is still busy when -fuzztime ends.
		found.Entries, found.Rerun = found.Result.Entries, report.Rerun(test, "")
		z.notes.failed(input, found.Error())
		r = z.check(t, func(x *executor) { x.r.runPhases(x, func(*executor) []*Failure { return []*Failure{found} }) })
		if len(r.verdict.failures) == 0 {
			r.verdict.failures = []*Failure{found} // The run was cancelled before it began.
		}
		z.reports[origin] = r.verdict.failures
	}
	for _, f := range r.verdict.failures {
		f.Rerun = report.Rerun(test, "")
	}
	r.conclude()
}
