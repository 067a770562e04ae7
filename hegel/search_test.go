package hegel_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/testenv"
)

// searchSeeds is the number of seeds with which a test repeats a claim about the search.
const searchSeeds = 4

func TestWorkersShareTheCountExactly(t *testing.T) {
	for _, c := range []struct{ workers, cases int }{{1, 5001}, {2, 1}, {3, 100}, {8, 5}, {2, 10_003}} {
		var passed atomic.Int32
		mustPass(t, func(t *hegel.T) {
			t.Assume(digit.Draw(t) != 5)
			passed.Add(1)
		}, hegel.Workers(c.workers), hegel.Cases(c.cases))
		hegel.Equal(t, int(passed.Load()), c.cases)
	}
}

func TestWorkersRunTogetherOnDifferentInput(t *testing.T) {
	if race.Enabled {
		t.Skip("under the race detector, cases run one at a time")
	}
	var arrived sync.WaitGroup
	arrived.Add(4)
	var calls, distinct atomic.Int32
	var seen sync.Map
	mustPass(t, func(t *hegel.T) {
		if calls.Add(1) <= 4 {
			arrived.Done()
			arrived.Wait()
		}
		if _, repeat := seen.LoadOrStore(string(gen.Bytes().MinLen(16).Draw(t)), true); !repeat {
			distinct.Add(1)
		}
	}, hegel.Workers(4))
	if distinct.Load() < 50 {
		t.Errorf("only %d of 100 cases differed", distinct.Load())
	}
}

func TestWorkersGiveOneReportThatRerunsAlone(t *testing.T) {
	for seed := range uint64(10) {
		f := mustFail(t, failsAbove(41), hegel.Workers(4), hegel.Seed(seed), hegel.Cases(1<<30))
		wantDraws(t, f, 42)
		wantDraws(t, mustFail(t, failsAbove(10), hegel.Replay(f.Token)), 42)
	}
}

func TestDurationReplacesTheCount(t *testing.T) {
	const d = 30 * time.Millisecond
	lasts := func(options ...hegel.Option) {
		t.Helper()
		start := time.Now()
		mustPass(t, func(*hegel.T) {}, options...)
		if time.Since(start) < d {
			t.Error("the search stopped early")
		}
	}
	lasts(hegel.Duration(d), hegel.Cases(1))
	lasts(hegel.Duration(d), hegel.Cases(1<<30), hegel.Workers(2))
	hegel.Equal(t, countCases(t, hegel.Duration(1)) > 0, true)
	wantDraws(t, mustFail(t, failsAbove(41), hegel.Duration(time.Hour)), 42)
	wantText(t, seeded(func(t *hegel.T) { t.Assume(false) }, hegel.Duration(1)), "checked nothing")

	t.Setenv("HEGEL_DURATION", d.String())
	lasts(hegel.Cases(1))
	t.Setenv("HEGEL_DURATION", "1000h")
	lasts(hegel.Duration(d))
}

func TestDurationThatCannotEndIsAUsageError(t *testing.T) {
	wantFailed(t, testenv.Build(t, "process").Run(t, "TestCount", "HEGEL_DURATION=1h"), "raise -timeout")
	synctest.Test(t, func(t *testing.T) {
		wantText(t, seeded(func(*hegel.T) {}, hegel.Duration(time.Second)), "usage error", "inside a synctest bubble")
		hegel.Test(t, failsAbove(1000))
	})
}

// engineShare returns how many of a run's cases the engine made. Only the random source is a planner.
func engineShare(t *testing.T, options ...hegel.Option) int {
	t.Helper()
	var count atomic.Int32
	mustPass(t, func(t *hegel.T) {
		gen.Int[int]().Draw(t)
		if !draw.Of(t).Plan(func(choice.Planner) {}) {
			count.Add(1)
		}
	}, options...)
	return int(count.Load())
}

func TestEngineMakesAPartOfEverySearch(t *testing.T) {
	for _, cases := range []int{1, 2, 10, 100, 1000} {
		for _, workers := range []int{1, 3} {
			if got := engineShare(t, hegel.Cases(cases), hegel.Workers(workers)); got*got < cases || cases >= 100 && got > cases/4 {
				t.Errorf("the engine made %d of %d cases on %d workers", got, cases, workers)
			}
		}
	}
}

func TestEngineMakesEveryCaseWhenAsked(t *testing.T) {
	hegel.Equal(t, engineShare(t, hegel.Engine(hegel.EngineOnly)), 100)
	hegel.Equal(t, engineShare(t, hegel.Engine(hegel.EngineOnly), hegel.Workers(3)), 100)
	hegel.Equal(t, engineShare(t, hegel.URandom(true)), 100)
	t.Setenv("HEGEL_ENGINE", "only")
	hegel.Equal(t, engineShare(t), 100)
	hegel.Equal(t, engineShare(t, hegel.Engine(hegel.EngineAuto)) < 100, true)
}

func TestSeedDecidesTheCases(t *testing.T) {
	casesOf := func(options ...hegel.Option) (cases []string) {
		var mu sync.Mutex
		mustPass(t, func(t *hegel.T) {
			numbers, text := gen.SliceOf(gen.Int[int]()).Draw(t), gen.Regexp(`\w+@\d*`).Draw(t)
			t.Assume(len(numbers)%2 == 0)
			t.Target("length", float64(len(text)))
			t.Steps(hegel.MaxSteps(4), hegel.Rule("a", func(*hegel.T) { text += "a" }), hegel.Rule("b", func(*hegel.T) { text += "b" }))
			mu.Lock()
			defer mu.Unlock()
			cases = append(cases, fmt.Sprint(numbers, text))
		}, options...)
		slices.Sort(cases)
		return cases
	}
	for _, option := range []hegel.Option{hegel.Workers(1), hegel.Workers(3), hegel.Engine(hegel.EngineOnly)} {
		first := casesOf(option)
		hegel.Equal(t, casesOf(option), first)
		hegel.Equal(t, slices.Equal(casesOf(option, hegel.Seed(2)), first), false)
	}
}

func TestSearchBuildsOnCasesThatAssumeAccepted(t *testing.T) {
	// Of the lists of eight digits that are drawn independently, one in 65,536 is accepted.
	for seed := range uint64(unlessShort(searchSeeds, 1)) {
		long := 0
		mustPass(t, func(t *hegel.T) {
			digits := gen.SliceOf(gen.Custom(gen.Range(0, 3).Draw)).Draw(t)
			for i, n := range digits {
				t.Assume(n == []int{2, 0, 3, 3, 1, 0, 2, 1}[i%8])
			}
			if len(digits) >= 8 {
				long++
			}
		}, hegel.Seed(seed), hegel.Cases(2000))
		if long == 0 {
			t.Errorf("seed %d: no accepted list had eight elements", seed)
		}
	}
}

func TestHealthCheckLetsASearchWithEnoughValidCasesFinish(t *testing.T) {
	for _, oneIn := range []int{10, 40} {
		calls := 0
		mustPass(t, func(t *hegel.T) {
			gen.Int[int]().Draw(t)
			calls++
			t.Assume(calls%oneIn == 0)
		})
		hegel.Equal(t, calls, 100*oneIn)
	}
}
