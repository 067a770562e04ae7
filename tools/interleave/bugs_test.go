package main

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/testenv"
)

// bugs gives a part of the report of each subtest of the fixture's TestBug.
var bugs = map[string]string{
	"overdraft":        "the balance is -",
	"reentrant-read":   "in sync.RWMutex.RLock",
	"lost-signal":      "in sync.Cond.Wait",
	"close-twice":      "close of closed channel",
	"cancel-timer":     "not equal",
	"load-store":       "before atomic.StoreInt64",
	"lock-order":       "in sync.Mutex.Lock",
	"late-add":         "not equal",
	"leaked-sender":    "in chan send",
	"send-after-close": "send on closed channel",
	"if-wait":          "took from an empty queue",
	"map-init":         "not equal",
	"select-drops":     "not equal",
	"lock-and-send":    "deadlock",
	"refcount":         "not equal",
}

// bugReport returns the report of a bug, from a search that is long enough for any seed.
func bugReport(t *testing.T, f testenv.Fixture, bug string, seed int, settings ...string) string {
	t.Helper()
	r := f.Run(t, "TestBug$/^"+bug, append(settings, fmt.Sprint("HEGEL_SEED=", seed), "HEGEL_TEST_CASES=1000")...)
	return wantFailed(t, r, bugs[bug])
}

func TestEachBugIsFoundWithOneProcessor(t *testing.T) {
	f := interleaved(t)
	missed := map[string][]int{}
	for seed := 1; seed <= 20; seed++ {
		output := f.Run(t, "TestBug", "GOMAXPROCS=1", "HEGEL_PHASES=generate", fmt.Sprint("HEGEL_SEED=", seed)).Output
		for bug := range bugs {
			if !strings.Contains(output, "--- FAIL: TestBug/"+bug+" ") {
				missed[bug] = append(missed[bug], seed)
			}
		}
	}
	for bug, seeds := range missed {
		if len(seeds) > 1 {
			t.Errorf("%s is missed with the seeds %v", bug, seeds)
		}
	}
}

func TestCorrectProgramsPass(t *testing.T) {
	f, cases := interleaved(t), cmp.Or(fullCases, 100)
	for _, test := range []string{"TestBug", "TestCorrect"} {
		t.Run(test, func(t *testing.T) {
			t.Parallel()
			output := wantPassed(t, f.Run(t, test, "-test.v", "-test.timeout=8m", "FIXED=1", "HEGEL_SEED=1", fmt.Sprint("HEGEL_TEST_CASES=", cases)))
			programs, complete := strings.Count(output, "--- PASS: "+test+"/"), strings.Count(output, fmt.Sprintf(": %d cases passed", cases))
			if programs == 0 || complete != programs || strings.Contains(output, "neither passed nor failed") {
				t.Errorf("%d of %d programs passed all their cases:\n%s", complete, programs, output)
			}
		})
	}
}

func TestEachTokenRepeatsItsReport(t *testing.T) {
	f, processes, runs := interleaved(t), 2, 2
	if fullCases > 0 {
		processes, runs = 4, 25
	}
	for bug := range bugs {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			if race.Enabled && (bug == "late-add" || bug == "send-after-close") {
				// These are data races too, and the detector reports a race only once in a process.
				report := wantFailed(t, f.Run(t, "TestBug$/^"+bug, "HEGEL_SEED=1"), "DATA RACE")
				for range processes {
					wantFailed(t, f.Run(t, "TestBug$/^"+bug, "HEGEL_REPLAY="+tokenOf(t, report)), "DATA RACE")
				}
				return
			}
			report := bugReport(t, f, bug, 1)
			for i := range processes {
				output := wantFailed(t, f.Run(t, "TestBug$/^"+bug, "HEGEL_REPLAY="+tokenOf(t, report),
					fmt.Sprint("-test.count=", runs), fmt.Sprint("GOMAXPROCS=", i+1)))
				wantRepeated(t, report, output, runs)
			}
		})
	}
}

// wantRepeated checks that output holds the failure of report the given number of times, and no other.
func wantRepeated(t *testing.T, report, output string, times int) {
	t.Helper()
	original, repeats := failures(report), failures(output)
	if len(original) == 0 || len(repeats) != times {
		t.Fatalf("want %d repeats of:\n%s\ngot:\n%s", times, report, output)
	}
	for _, repeat := range repeats {
		if repeat != original[0] {
			t.Fatalf("the report was:\n%s\nand is now:\n%s", original[0], repeat)
		}
	}
}

func TestTheOverdraftShrinksToTwoCallsAndOnePreemption(t *testing.T) {
	f := interleaved(t)
	for seed := 1; seed <= cmp.Or(min(fullCases, 20), 4); seed++ {
		report := bugReport(t, f, "overdraft", seed)
		if strings.Count(report, ": withdraw\n") != 2 || strings.Contains(report, ": deposit\n") ||
			!strings.Contains(report, "with 1 preemption:") || strings.Count(report, "\n") >= 30 {
			t.Errorf("seed %d gives:\n%s", seed, report)
		}
	}
}
