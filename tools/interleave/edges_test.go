package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/schedule"
)

func TestUnusualCasesSayWhatHappened(t *testing.T) {
	f := interleaved(t)
	for _, c := range []struct {
		test   string
		passes bool
		parts  []string
	}{
		{"TestSpinsForever", false, []string{"cleaned up", "checked too little", "still running after 200000 scheduling steps"}},
		{"TestSeldomSpins", true, []string{"10 cases passed", "1 more neither passed nor failed"}},
		{"TestGlobalLocks", false, []string{"deadlock", "a case left a lock held", "goroutine A waits at edges_test.go:", "in sync.Mutex.Lock"}},
		{"TestWithoutSynctest", true, []string{"not controlled by go tool interleave: add the option hegel.Synctest()"}},
		{"TestKept", false, []string{"the Example at edges_test.go:", "n := 2", "interleaving, with"}},
		{"TestLockCycleBesideATicker", false, []string{"deadlock: goroutines wait for each other's locks", "in sync.Mutex.Lock"}},
		{"TestUnlocksTwice", false, []string{"--- FAIL: TestUnlocksTwice", "smallest input found", "unlock of unlocked mutex", "rerun: "}},
		{"TestAssumeInAwaitedGoroutine", true, []string{"100 cases passed"}},
		{"TestWritesAfterSelectSend", false, []string{"not yet written", "with 1 preemption", "after select"}},
		{"TestLeavesAMutexLocked", true, []string{"5 cases passed"}},
		{"TestLeaksAPull", false, []string{"goroutines still blocked", "locks_test.go:105: coroutine"}},
		{"TestPreemptedInADependency", false, []string{"is preempted at locks_test.go:", "(at singleflight.go:", " in singleflight)"}},
		{"TestLinear", false, []string{"the history is not linearizable", "with 1 preemption", "before atomic.Pointer.Store"}},
	} {
		t.Run(c.test, func(t *testing.T) {
			t.Parallel()
			want(t, f.Run(t, c.test, "-test.v", "HEGEL_SEED=1"), c.passes, c.parts)
		})
	}
}

func TestOthersRunBesideASystemCall(t *testing.T) {
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip(err)
	}
	wantPassed(t, interleaved(t).Run(t, "TestSystemCall", "-test.v"), "2 cases passed")
}

func TestTheRuntimesRandomDecisionsRepeat(t *testing.T) {
	f := interleaved(t)
	for test, part := range map[string]string{"TestRandomRuntime": "! ", "TestMaphash": "the hashes are "} {
		report := wantFailed(t, f.Run(t, test, "HEGEL_SEED=1"), part)
		wantRepeated(t, report, wantFailed(t, f.Run(t, test, "HEGEL_REPLAY="+tokenOf(t, report), "-test.count=20")), 20)
	}
}

func TestARaceShrinksToTheFewestOperationsAndPreemptions(t *testing.T) {
	if !race.Enabled {
		t.Skip("this needs -race")
	}
	f := interleaved(t)
	for seed := 1; seed <= 3; seed++ {
		report := wantFailed(t, f.Run(t, "TestRace", fmt.Sprint("HEGEL_SEED=", seed)), "DATA RACE", "smallest input found", "n := 0 ", "n := 50 ", "with no preemption")
		if strings.Count(report, "n := ") != 2 {
			t.Errorf("seed %d gives:\n%s", seed, report)
		}
	}
}

// The benchmarks rely on this count.
func TestARoundOfTheBenchmarkTakesAtLeastElevenSteps(t *testing.T) {
	f := interleaved(t)
	if race.Enabled {
		t.Skip("this is slow with -race, and the count is the same")
	}
	rounds := func(steps int) string { return fmt.Sprint("ROUNDS=", schedule.MaxSteps/steps+1) }
	wantFailed(t, f.Run(t, "TestSteps", "HEGEL_SEED=1", "HEGEL_TEST_CASES=1", rounds(11)), "still running after")
	if output := wantPassed(t, f.Run(t, "TestSteps", "-test.v", "HEGEL_SEED=1", "HEGEL_TEST_CASES=1", rounds(16))); strings.Contains(output, "still running") {
		t.Errorf("a round takes 16 steps or more:\n%s", output)
	}
}
