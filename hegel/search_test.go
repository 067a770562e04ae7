package hegel_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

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

func TestTargetsClimb(t *testing.T) {
	var log strings.Builder
	mustPass(t, func(t *hegel.T) {
		t.Event("unrelated")
		t.Target("twice \xff", float64(thousand.Draw(t)))
		t.Target("twice \xff", 0)
	}, hegel.Statistics(true), hegel.Output(&log))
	wantText(t, &log, "100 cases passed", "1000")
}
