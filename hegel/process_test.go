package hegel_test

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// wantKiller checks that the last input to be echoed is the one that killed the process.
func wantKiller(t *testing.T, r testenv.Result) {
	t.Helper()
	output := wantFailed(t, r)
	hegel.Equal(t, lastMatch(t, output, `n := -?(\d+)`), lastMatch(t, output, `dying of (\d+)`))
}

func TestWithoutAChildTheNextRunEchoesTheInputThatKilledTheProcess(t *testing.T) {
	process := testenv.Build(t, "process")
	for name, c := range map[string]struct{ test, setting string }{
		"exit":            {"TestCrash", "DEATH=exit"},
		"goroutine panic": {"TestCrash", "DEATH=goroutine"},
		"stack overflow":  {"TestCrash", "DEATH=overflow"},
		"workers":         {"TestCrash", "HEGEL_WORKERS=3"},
		"timed search":    {"TestCrash", "HEGEL_DURATION=1m"},
		"shrinking":       {"TestCrashWhileShrinking", "DEATH=exit"},
		"example":         {"TestCrashInExample", "DEATH=exit"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			database := "HEGEL_DATABASE=" + dir
			wantNoText(t, wantFailed(t, process.Run(t, c.test, database, c.setting, "HEGEL_SEED=1"), "dying of"), "n := ")
			for range 2 {
				again := process.Run(t, c.test, database, c.setting, "HEGEL_CHILD_PROCESSES=0")
				wantText(t, again.Output, "the last run died near here")
				wantKiller(t, again)
			}
			wantPassed(t, process.Run(t, c.test, database, "FIXED=1"))
			hegel.Equal(t, savedFiles(t, filepath.Join(dir, "running")), nil)
		})
	}
}

func TestEchoShowsTheInputWithoutADatabase(t *testing.T) {
	r := testenv.Build(t, "process").Run(t, "TestCrash", "HEGEL_ECHO=1", "HEGEL_DEFAULT_PROFILE=ci", "DEATH=goroutine")
	wantText(t, r.Output, "TestCrash: case 1:\n    n := 0  // process_test.go:", "about to try it")
	wantKiller(t, r)
}

func TestMarkersOfOtherRunsAreHarmless(t *testing.T) {
	process, dir := testenv.Build(t, "process"), t.TempDir()
	database := "HEGEL_DATABASE=" + dir
	held := process.Command("-test.run=TestHeld")
	held.Env = append(held.Env, database)
	_, err := held.StdinPipe()
	check(t, err)
	awaitLine(t, held, "holding")

	wantNoText(t, wantPassed(t, process.Run(t, "TestHeld", database)), "died")
	hegel.Equal(t, len(savedFiles(t, dir)), 1)

	check(t, held.Process.Kill())
	_ = held.Wait() // it was killed
	hegel.Equal(t, strings.Count(wantPassed(t, process.Run(t, "TestHeld", database)), "holding"), 100)
	hegel.Equal(t, savedFiles(t, dir), nil)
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
	wantText(t, f.Message, "still running after 100ms", "process_test.go", "chan receive")
	hegel.Equal(t, f.Line, line)
	hegel.Equal(t, open.Load(), 0)
	wantDraws(t, mustFail(t, failsAbove(41), hegel.CaseTimeout(time.Hour)), 42)
}

// These take seconds of waiting, so they wait together.
func TestHangsDoNotLoseTheInput(t *testing.T) {
	process, timeout := testenv.Build(t, "process"), "-test.timeout=4s"
	if testing.Short() {
		timeout = "-test.timeout=10s" // emulators and the race detector need the margin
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

func TestEngineOutputReachesItsOwnTest(t *testing.T) {
	cmd := testenv.Build(t, "process").Command("-test.run=TestLoud", "-test.parallel=2")
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	wantText(t, cmd.Run(), "exit status 1")
	hegel.Equal(t, stderr.String(), "")
	// The engine makes the square root of each test's 7 and 30 cases.
	lines := map[string]int{}
	for _, log := range strings.Split(stdout.String(), "--- FAIL: TestLoud/")[1:] {
		lines[strings.Fields(log)[0]] = strings.Count(log, "Running test case")
	}
	hegel.Equal(t, lines, map[string]int{"7": 3, "30": 6})
}
