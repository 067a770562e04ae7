package hegel_test

import (
	"iter"
	"testing"
	"testing/synctest"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// pulled runs property in the coroutine of an iter.Pull.
func pulled(property func(*hegel.T)) func(*hegel.T) {
	return func(t *hegel.T) {
		next, stop := iter.Pull(func(func(int) bool) { property(t) })
		defer stop()
		next()
	}
}

func TestCaseStopsInsideIterPull(t *testing.T) {
	for name, reject := range rejections {
		t.Run(name, func(t *testing.T) {
			rejectSome := func(t *hegel.T) {
				if digit.Draw(t) < 3 {
					reject(t)
				}
			}
			mustPass(t, pulled(rejectSome))
			mustPass(t, pulled(pulled(rejectSome)))
			mustPass(t, func(t *hegel.T) { t.Go(pulled(rejectSome)) })
			mustPass(t, machineOf(hegel.Rule("rule", pulled(rejectSome)), hegel.MaxSteps(3)))
		})
	}
	wantDraws(t, mustFail(t, pulled(failsAbove(41))), 42)
	wantUsageError(t, "Chance", pulled(func(t *hegel.T) { t.Chance(2) }))
}

func TestGoWorksInTheUsersOwnBubble(t *testing.T) {
	inBubble := func(f func(*hegel.T)) func(*hegel.T) {
		return func(c *hegel.T) { synctest.Test(t, func(*testing.T) { c.Go(f) }) }
	}
	mustPass(t, inBubble(func(t *hegel.T) { t.Assume(digit.Draw(t) > 2) }))
	mustPass(t, inBubble(func(t *hegel.T) { hegel.Equal(t, t.Context().Err(), nil) }))
	wantDraws(t, mustFail(t, inBubble(failsAbove(41))), 42)
	synctest.Test(t, func(t *testing.T) {
		wantDraws(t, mustFail(t, func(t *hegel.T) { t.Go(failsAbove(41)) }), 42)
	})
}

func TestStoppingInsideTheOuterTestsRunOrBubbleNamesTheCure(t *testing.T) {
	process := testenv.Build(t, "process")
	for _, inside := range []string{"Run", "bubble"} {
		for _, stop := range []string{"Fatal", "Assume", "misuse"} {
			for _, timeout := range []string{"", "1m"} {
				t.Run(inside+"/"+stop+"/"+timeout, func(t *testing.T) {
					result := process.Run(t, "TestStopsInAnotherTest|TestCount", "INSIDE="+inside, "STOP="+stop, "HEGEL_CASE_TIMEOUT="+timeout)
					wantNoText(t, wantFailed(t, result, "usage error", "Call that function directly"), "panic: ")
					wantText(t, result.Output, "100 cases")
				})
			}
		}
	}
}
