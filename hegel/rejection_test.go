package hegel_test

import (
	"fmt"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

// rejections has each way in which a property can reject its input.
var rejections = map[string]func(*hegel.T){
	"Assume":                func(t *hegel.T) { t.Assume(false) },
	"Skip":                  func(t *hegel.T) { t.Skip("not today") },
	"filter":                func(t *hegel.T) { gen.Filter(digit, func(int) bool { return false }).Draw(t) },
	"empty Pick":            func(t *hegel.T) { pool.New[int](t).Pick().Draw(t) },
	"empty Take":            func(t *hegel.T) { pool.New[int](t).Take().Draw(t) },
	"Assume in a generator": func(t *hegel.T) { gen.Custom(func(t *hegel.T) int { t.Assume(false); return 0 }).Draw(t) },
	"Assume in a goroutine": func(t *hegel.T) { onGoroutine(func() { t.Assume(false) }) },
}

func TestFailureOutranksEveryRejection(t *testing.T) {
	failures := map[string]func(*hegel.T){
		"Error":                func(t *hegel.T) { t.Error("bad") },
		"Fatal":                func(t *hegel.T) { t.Fatal("bad") },
		"panic":                func(*hegel.T) { panic("bad") },
		"Error in a goroutine": func(t *hegel.T) { onGoroutine(func() { t.Error("bad") }) },
		"Fatal in a goroutine": func(t *hegel.T) { onGoroutine(func() { t.Fatal("bad") }) },
		"cleanup":              func(t *hegel.T) { t.Cleanup(func() { panic("bad") }) },
	}
	for rejection, reject := range rejections {
		for failure, fail := range failures {
			for place, within := range places {
				t.Run(fmt.Sprint(rejection, "/", failure, "/", place), func(t *testing.T) {
					f := mustFail(t, func(t *hegel.T) {
						within(t, func(t *hegel.T) {
							defer fail(t)
							reject(t)
						})
					}, hegel.Phases(hegel.PhaseGenerate))
					wantText(t, f.Message, "bad")
					hegel.Equal(t, f.Caveat, "")
				})
			}
		}
	}
}

func TestFailureDuringARejectionShrinksAndReplays(t *testing.T) {
	for name, reject := range rejections {
		t.Run(name, func(t *testing.T) {
			property := func(t *hegel.T) {
				if thousand.Draw(t) > 41 {
					defer t.Error("bad")
					reject(t)
				}
			}
			f := mustFail(t, property)
			hegel.Equal(t, f.Draws[0].Value, 42)
			hegel.Equal(t, mustFail(t, property, hegel.Replay(f.Token), explicitOnly).Message, "bad")
		})
	}
}

func TestRejectionThatUserCodeReportsAsAPanicIsNoFailure(t *testing.T) {
	rejectSome := func(t *hegel.T) {
		rejected := digit.Draw(t) < 3
		defer func() {
			if p := recover(); p != nil {
				t.Errorf("the handler panicked: %v", p)
			}
		}()
		t.Assume(!rejected)
	}
	mustPass(t, rejectSome)
	mustPass(t, machineOf(hegel.Rule("rule", rejectSome), hegel.MaxSteps(5)))
}

// The shrinker stops many candidates in mid-draw, where no real input could have stopped them.
func TestFailureAfterTheSourceStopsACaseIsDiscarded(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		finished := false
		defer func() {
			if !finished {
				panic("a draw did not return")
			}
		}()
		digits := gen.SliceOf(digit).Draw(t)
		if len(digits) < 3 {
			gen.SliceOf(digit).MinLen(50).Draw(t)
		}
		finished = true
		if len(digits) >= 3 {
			t.Fatal("bad")
		}
	})
	wantDraws(t, f, []int{0, 0, 0})
	wantNoText(t, f, "a draw did not return")
}
