package hegel_test

import (
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

var shortTimeout = hegel.CaseTimeout(150 * time.Millisecond)

// spinner returns a function that uses a processor until the test ends, and a count of its calls.
func spinner(t *testing.T) (spin func(), calls *atomic.Int32) {
	var ended atomic.Bool
	calls = new(atomic.Int32)
	t.Cleanup(func() { ended.Store(true) })
	return func() {
		calls.Add(1)
		for !ended.Load() {
		}
	}, calls
}

func TestCaseThatSpinsIsReportedAsItWasSeen(t *testing.T) {
	spin, calls := spinner(t)
	var hung atomic.Int64
	f := mustFail(t, func(t *hegel.T) {
		if n := thousand.Draw(t); n > 41 {
			hung.Store(int64(n))
			spin()
		}
	}, shortTimeout, hegel.StopOnFirstFailure(false))
	wantDraws(t, f, int(hung.Load()))
	wantText(t, f, "is still running and would slow down", "n := ", "still running after", "timeout_test.go")
	hegel.Equal(t, calls.Load(), 1)
}

func TestShrinkingStopsAtACandidateThatSpins(t *testing.T) {
	spin, calls := spinner(t)
	var found atomic.Bool
	err := seeded(func(t *hegel.T) {
		if n := thousand.Draw(t); n > 500 {
			found.Store(true)
			t.Fatal("large")
		} else if found.Load() {
			spin()
		}
	}, shortTimeout)
	wantText(t, err, "bug 1 of 2", "large", "bug 2 of 2", "still running after")
	hegel.Equal(t, calls.Load(), 1)
}

func TestCaseThatHangsWithALockIsNotShrunkToOneThatWaitsForIt(t *testing.T) {
	var shared sync.Mutex
	var hung atomic.Int64
	ended := t.Context().Done()
	line := thisLine() + 7
	f := mustFail(t, func(t *hegel.T) {
		n := thousand.Draw(t)
		shared.Lock()
		defer shared.Unlock()
		if n > 41 {
			hung.Store(int64(n))
			<-ended
		}
	}, shortTimeout)
	wantDraws(t, f, int(hung.Load()))
	wantText(t, f, "may be waiting for", "n := ")
	hegel.Equal(t, f.Line, line)
	hegel.Equal(t, f.Caveat, "")
}

func TestStuckCaseShowsItsFramesInLibraries(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		r, w := io.Pipe()
		t.Cleanup(func() { check(t, w.Close()) })
		_, err := io.ReadAll(r)
		check(t, err)
	}, shortTimeout, hegel.Example())
	wantText(t, f.Message, "timeout_test.go", "select", "io.(*pipe).read", "io.ReadAll")
}

func TestCaseTimeoutShrinksABlockedCase(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	var open atomic.Int32
	line := thisLine() + 5
	f := mustFail(t, func(t *hegel.T) {
		open.Add(1)
		t.Cleanup(func() { open.Add(-1) })
		if t.Chance(0.5) {
			<-release
		}
	}, hegel.CaseTimeout(100*time.Millisecond))
	wantDraws(t, f, true)
	wantText(t, f.Message, "still running after 100ms", "timeout_test.go", "chan receive")
	hegel.Equal(t, f.Line, line)
	hegel.Equal(t, open.Load(), 0)
	wantDraws(t, mustFail(t, failsAbove(41), hegel.CaseTimeout(time.Hour)), 42)
}

// Each of these runs waits for seconds, so they all run at the same time.
func TestHangsDoNotLoseTheInput(t *testing.T) {
	process, timeout := testenv.Build(t, "process"), "-test.timeout=4s"
	if testing.Short() {
		timeout = "-test.timeout=10s" // Emulators and the race detector need the margin.
	}
	var blocked, shrinking, slow, verbose, huge testenv.Result
	var runs sync.WaitGroup
	runs.Go(func() { blocked = process.Run(t, "TestBlocked", timeout, "HEGEL_SEED=1") })
	runs.Go(func() { shrinking = process.Run(t, "TestBlockedWhileShrinking", timeout, "HEGEL_SEED=1") })
	runs.Go(func() { slow = process.Run(t, "TestSlowShrink", timeout, "HEGEL_SEED=1") })
	runs.Go(func() { verbose = process.Run(t, "TestSlowShrink", "-test.v", "HEGEL_SHRINK_TIME=6s", "HEGEL_SEED=1") })
	runs.Go(func() { huge = process.Run(t, "TestHugeShrink", "HEGEL_SEED=1") })
	runs.Wait()
	wantFailed(t, verbose, "tries so far. The best input so far is:", "[]int{", "shrinking ran out of time")
	wantFailed(t, huge, "smallest input found", "too large", "rerun: ")
	wantFailed(t, blocked, "this case has not returned", "4242", "hegel.CaseTimeout", "test timed out")
	wantFailed(t, shrinking, "this case has not returned", "54321", "while shrinking this failure", "large", "test timed out")

	output := wantFailed(t, slow, "shrinking ran out of time")
	wantNoText(t, output, "test timed out")
	wantFailed(t, process.Run(t, "TestSlowShrink", replaySetting(t, output)),
		lastMatch(t, output, `(the sum is \d+)`))
}
