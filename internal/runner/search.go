package runner

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/backend"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/literals"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/search"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/token"
)

// A searcher makes new cases, on one or more goroutines.
type searcher struct {
	r      *run
	random *search.Search
	health health
	// phase is Search, or RepeatedSearch if the cases are not to be counted.
	phase             report.Phase
	targets, noShrink bool
	// until is when to stop, as a time since the run began, or 0 for never.
	until time.Duration

	// quick is whether the search is healthy, and its cases have taken almost no time so far.
	quick atomic.Bool

	mu       sync.Mutex // guards failures
	failures []*Failure
}

// timedBudget stands for the number of cases in a search that lasts for a time.
const timedBudget = 100_000

func newSearcher(r *run, phase report.Phase, budget int, targets bool) *searcher {
	return &searcher{
		r: r, random: search.New(budget, literalsOf(r), targets), health: health{r: r},
		phase: phase, targets: targets, noShrink: !r.hasPhase(settings.PhaseShrink),
	}
}

// literalsOf returns the function that loads the constants of the code under test, or nil.
func literalsOf(r *run) func() *literals.Set {
	if r.settings.Literals {
		return literals.Load
	}
	return nil
}

// searchAll runs the search, on as many workers as were asked for.
func searchAll(first *executor) []*Failure {
	r := first.r
	if !r.hasPhase(settings.PhaseGenerate) {
		return nil
	}
	budget := r.settings.Cases
	left := budget - r.verdict.progress().valid // After a crash, some have been run.
	if r.settings.Duration > 0 {
		if err := checkDuration(r); err != nil {
			r.verdict.fail(err)
			return nil
		}
		budget, left = timedBudget, math.MaxInt
	}
	s := newSearcher(r, report.Search, budget, r.hasPhase(settings.PhaseTarget))
	if r.settings.Duration > 0 {
		s.until = r.watch.elapsed() + min(r.settings.Duration, math.MaxInt64/2)
	}
	workers := min(workersOf(&r.settings), max(left, 1))
	batch := search.Batch{Seed: r.settings.Seed, Budget: budget, Workers: workers, NoEngine: r.host.NoEngine != nil}
	rounds := 0
	func() {
		var others sync.WaitGroup
		defer others.Wait()
		for i := 1; i < workers; i++ {
			others.Go(func() {
				x, own := newExecutor(r), batch
				defer x.close()
				if r.settings.Database != "" {
					x.marker = database.NewMarker(r.settings.Database, r.key)
				}
				own.Worker = i
				s.runBatches(x, own, shareOf(left, own))
			})
		}
		rounds = s.runBatches(first, batch, shareOf(left, batch))
	}()

	// A run that falls short of a requirement may have been unlucky, so it goes on until that is settled.
	s.until = 0
	for !r.shouldStop() && !r.verdict.found.Load() && r.verdict.tally.Unsettled() {
		batch.Round = rounds
		rounds = s.runBatches(first, batch, max(r.verdict.tally.Valid/2, 20))
	}
	checkVariety(r, s.random.Covered())
	checkConclusive(r, 0)
	return s.failures
}

// shareOf returns how many of so many cases the worker of b is to run.
func shareOf(cases int, b search.Batch) int {
	return cases/b.Workers + min(1, max(0, cases%b.Workers-b.Worker))
}

// checkDuration returns a usage error if the search could not last for its Duration.
func checkDuration(r *run) error {
	switch deadline, d := r.watch.deadline, r.settings.Duration; {
	case r.watch.virtual:
		return usageError(r.Site, "a search cannot be timed inside a synctest bubble, where no real time passes: "+
			"call hegel.Test outside it, with the option hegel.Synctest")
	case !deadline.IsZero() && d > time.Until(deadline):
		return usageError(r.Site, fmt.Sprintf("the search is to last %v, but go test -timeout ends the binary in %v: "+
			"raise -timeout, or set it to 0", d, time.Until(deadline).Round(time.Second)))
	default:
		return nil
	}
}

// lacksEngineFor reports whether the engine made some cases of b, which r therefore cannot repeat.
func lacksEngineFor(r *run, b search.Batch) bool {
	return r.host.NoEngine != nil && b.Valid() && !b.NoEngine
}

// repeatSearch runs the batch of a token again.
func repeatSearch(x *executor, t token.Token) []*Failure {
	if lacksEngineFor(x.r, t.Batch) {
		x.r.verdict.fail(backend.Missing("the search that this token repeats", x.r.host.NoEngine))
		return nil
	}
	s := newSearcher(x.r, report.RepeatedSearch, t.Batch.Budget, !t.NoTarget)
	s.noShrink = t.NoShrink
	s.runBatch(x, t.Batch, t.Batch.Budget, nil)
	return s.failures
}

// runBatches runs b and the worker's later batches, until so many cases are done or the search
// must stop. It returns the next round.
func (s *searcher) runBatches(x *executor, b search.Batch, cases int) int {
	defer func(suspect bool) { x.suspect = suspect }(x.suspect)
	x.suspect = false
	mark := func(done int) bool {
		if done%markEvery == 0 {
			x.marker.Write(database.Position{Batch: b, Done: done})
		}
		return true
	}
	for ; cases > 0 && !s.r.shouldStop(); b.Round++ {
		cases = s.runBatch(x, b, cases, mark)
	}
	return b.Round
}

// runBatch runs cases of b until so many have passed or failed. It returns how many are left for
// the next batch. Unless before is nil, it is called before each case with the number that the
// batch has made, and ends the batch by returning false.
func (s *searcher) runBatch(x *executor, b search.Batch, cases int, before func(done int) bool) (left int) {
	r := s.r
	defer func() { x.echoNumber, x.how = 0, "" }()
	engineOnly := !b.NoEngine && (r.settings.Engine == settings.EngineOnly || r.settings.URandom || r.settings.Antithesis)
	var engine *backend.Generator
	if !b.NoEngine {
		engine = backend.Generate(x.session(), b.OwnSeed(), engineRunLength(b, engineOnly), s.targets)
		defer engine.Close()
	}
	var random *search.Worker
	if !engineOnly {
		random = s.random.NewWorker(b.OwnSeed())
	}
	setup := x.logging(choice.Latest)
	uncounted := 0
	count := func() {
		if uncounted > 0 {
			r.verdict.countPlain(uncounted)
			uncounted = 0
		}
	}
	defer count()

	engineCases, engineDue := 0, 0
	for i, number := 0, b.Number(0); i < search.BatchSize; i, number = i+1, number+b.Workers {
		if cases == 0 || r.shouldStop() || before != nil && !before(i) {
			return 0
		}
		x.echoNumber = number + 1
		for engineDue < number {
			engineCases++
			engineDue = b.EngineCase(engineCases)
		}
		if r.interleaved {
			setup = withPlan(setup, schedule.Random(b.OwnSeed()+uint64(i)<<32))
		}
		var result *draw.Result
		x.how = "generated in Go"
		switch {
		case engine != nil && (engineOnly || number == engineDue):
			x.how = "generated by the engine"
			result = executeInEngine(x, engine, setup)
		case number == 0:
			result = x.execute(choice.NoInput(), setup) // The engine would have started with the simplest case.
		default:
			result = x.execute(random.Next(number), setup)
		}
		if result == nil || result.Outcome == draw.Misused {
			return 0
		}
		if !engineOnly {
			random.Observe(result.Outcome == draw.Passed, &result.Record, result.Observations)
		}
		if result.Outcome == draw.Passed || result.Outcome == draw.Failed {
			cases--
		}
		// Taking the verdict's lock and reading the clock would be a fifth of the time of a small case.
		const mostUncounted = 63
		if uncounted < mostUncounted && s.isPlain(result) {
			uncounted++
			continue
		}
		count()
		if !s.account(b, number, result) {
			return 0
		}
	}
	return cases
}

// engineRunLength returns how many cases each of the engine's runs in b should have. A run of more
// than one starts with the simplest case, which the search needs only once.
func engineRunLength(b search.Batch, engineOnly bool) int {
	switch {
	case engineOnly:
		return max(shareOf(b.Budget, b), 1)
	case b.Number(0) == 0:
		return int(math.Ceil(math.Sqrt(float64(b.Budget))))
	default:
		return 1
	}
}

// executeInEngine runs the engine's next case. It returns nil if the engine failed the run.
func executeInEngine(x *executor, engine *backend.Generator, setup *draw.Setup) *draw.Result {
	source, err := engine.Next()
	if err != nil {
		x.r.verdict.fail(err)
		return nil
	}
	result := x.execute(source, setup)
	if result.Outcome != draw.Misused {
		x.r.verdict.fail(engine.Complete(statusOf(result), result.Observations))
	}
	return result
}

// isPlain reports whether a case needs nothing but to be counted, and that can wait.
func (s *searcher) isPlain(result *draw.Result) bool {
	return result.Outcome == draw.Passed && len(result.Observations)+len(result.Histories) == 0 && s.until == 0 && s.quick.Load()
}

// account counts a case or keeps its failure. It reports whether there is time for another.
func (s *searcher) account(b search.Batch, number int, result *draw.Result) bool {
	r := s.r
	switch {
	case result.Outcome == draw.Failed:
		s.keep(b, result)
	case s.phase == report.RepeatedSearch:
		r.verdict.countExplicit(result)
	default:
		made := r.verdict.countSearched(result)
		elapsed := r.watch.elapsed()
		varied := made.varied || s.random.Covered()
		s.quick.Store(varied && made.valid > healthyAfter && elapsed < time.Duration(made.valid)*100*time.Microsecond)
		s.health.check(number, result, made, elapsed)
		if r.watch.progressIsDue(elapsed, r.settings.Verbosity) {
			r.log.say(fmt.Sprintf("%v: %s so far", elapsed.Round(time.Second), report.Plural(made.total(), "case")))
		}
	}
	return s.until == 0 || r.watch.elapsed() < s.until
}

// keep keeps and saves the first failure of each origin.
func (s *searcher) keep(b search.Batch, result *draw.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.failures, func(f *Failure) bool { return f.Result.Origin == result.Origin }) {
		return
	}
	f := newFailure(s.r, s.phase, result, false)
	f.Case, f.search = s.r.verdict.progress().total()+1, &token.Token{Batch: b, NoTarget: !s.targets, NoShrink: s.noShrink}
	if len(s.failures) > 0 {
		f.Case, f.After = s.failures[0].Case, true // Cases that fail are not counted.
	}
	s.failures = append(s.failures, f)
	save(s.r, f)
}
