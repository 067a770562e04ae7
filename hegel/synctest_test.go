package hegel_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestSynctestShrinksABugBehindAnHour(t *testing.T) {
	wantText(t, machinesReport(t, "TestLeaseExpires"), "smallest input found", "minutes := 61 ", "the lease ran out")
}

func TestSynctestShrinksBlockedCases(t *testing.T) {
	for test, wants := range map[string][]string{
		"TestDeadlock":           {"sends := 3 ", "deadlock: every goroutine of the case is blocked", "synctest_test.go:", "chan send", "cleaned up"},
		"TestLeak":               {"workers := 2 ", "goroutines still blocked", "synctest_test.go:", "chan send"},
		"TestDeadlockedRules":    {"round 1:", "step 2: acquire", "deadlock: every goroutine", "chan send"},
		"TestLivelockWithTicker": {"stuck := true ", "still running after"},
	} {
		t.Run(test, func(t *testing.T) {
			report := machinesReport(t, test)
			for _, want := range append(wants, "smallest input found") {
				wantText(t, report, want)
			}
			wantNoText(t, report, "step 3", "isolate.go", "panic")
		})
	}
}

func TestSynctestGivesEachCaseItsOwnClock(t *testing.T) {
	for name, option := range map[string]hegel.Option{"alone": {}, "CaseTimeout": hegel.CaseTimeout(time.Minute), "Workers": hegel.Workers(2)} {
		t.Run(name, func(t *testing.T) {
			var slept atomic.Int64
			hegel.Test(t, func(t *hegel.T) {
				hegel.Equal(t, time.Now().UTC(), time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))
				t.Go(func(*hegel.T) { time.Sleep(24 * time.Hour) })
				t.Steps(hegel.Concurrent(2), hegel.MaxSteps(3), hegel.Rule("sleep", func(t *hegel.T) {
					start, d := time.Now(), gen.Range(0, 1000*time.Hour).Draw(t)
					time.Sleep(d)
					hegel.Equal(t, time.Since(start), d)
					slept.Add(1)
				}))
			}, hegel.Synctest(), hegel.Seed(1), hegel.Cases(30), option)
			if slept.Load() == 0 {
				t.Error("no rule ran")
			}
		})
	}
}

func TestSynctestNeedsATestOutsideAnyBubble(t *testing.T) {
	wantUsageError(t, "needs a *testing.T", idle, hegel.Synctest())
	wantText(t, machinesReport(t, "TestBubbleInABubble"), "usage error", "cannot make a bubble here")
}
