package hegel_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestExamplesRunFirstAndInOrder(t *testing.T) {
	for _, profile := range []string{"base", "ci"} {
		var got []int
		mustPass(t, func(t *hegel.T) { got = append(got, digit.Draw(t)) },
			hegel.Profile(profile), hegel.Example(77), hegel.Example(-1), hegel.Cases(3))
		hegel.Equal(t, got[:2], []int{77, -1})
		hegel.Equal(t, len(got), 5)
	}
	f := mustFail(t, failsAbove(1000), hegel.Example(2000), hegel.Example(3000))
	wantDraws(t, f, 2000)
	hegel.Equal(t, f.Token, "")
	mustPass(t, failsAbove(1000), hegel.Example(2000), hegel.Phases(hegel.PhaseGenerate))
}

// given returns what a draw of a V makes of an example's value.
func given[V any](value any) any {
	var got V
	if seeded(func(t *hegel.T) { got = gen.Just(got).Draw(t) }, hegel.Example(value), explicitOnly) != nil {
		return "refused"
	}
	return got
}

func TestExampleValuesConvertLikeConstants(t *testing.T) {
	type label string
	for _, pair := range [][2]any{
		{given[int64](3), int64(3)},
		{given[uint8]('a'), uint8(97)},
		{given[time.Duration](1e9), time.Second},
		{given[uint64](1e19), uint64(1e19)},
		{given[float32](0.5), float32(0.5)},
		{given[float64](2), 2.0},
		{given[complex64](2), complex64(2)},
		{given[complex64](2i), complex64(2i)},
		{given[label]("x"), label("x")},
		{given[[]int](nil), []int(nil)},
		{given[any](3), 3},
		{given[int](nil), "refused"},
		{given[int8](128), "refused"},
		{given[uint](-1), "refused"},
		{given[uint64](1e20), "refused"},
		{given[int64](1e19), "refused"},
		{given[int](1.5), "refused"},
		{given[int](math.NaN()), "refused"},
		{given[int](2i), "refused"},
		{given[int](int64(1)), "refused"},
		{given[float32](1e300), "refused"},
		{given[label](65), "refused"},
		{given[bool]("true"), "refused"},
	} {
		hegel.Equal(t, pair[0], pair[1])
	}
}

func TestExampleThatDoesNotFitIsAUsageError(t *testing.T) {
	property := func(t *hegel.T) {
		n := digit.Draw(t)
		t.Assume(n != 100)
		if n == 200 {
			t.SkipNow()
		}
		gen.Bool().Draw(t)
		if n == 300 {
			t.Go(func(t *hegel.T) { digit.Draw(t) })
		}
	}
	first := thisLine() + 5
	for i, c := range []struct {
		example hegel.Option
		want    string
	}{
		{hegel.Example("one", true), "has the string one where the property draws a int"},
		{hegel.Example(1), "too few values"},
		{hegel.Example(1, true, 2), "too many values"},
		{hegel.Example(1, true, 2, hegel.AndMore), "too many values"},
		{hegel.Example(100, true), "rejected by Assume"},
		{hegel.Example(200), "rejected by Skip"},
		{hegel.Example(300, true), "another goroutine"},
		{hegel.Example(hegel.Step("push")), `Step("push") where the property draws a int`},
	} {
		err := only[*hegel.UsageError](t, seeded(property, c.example))
		wantText(t, err, c.want)
		hegel.Equal(t, err.Line, first+i)
	}
	mustPass(t, property, hegel.Example(1, hegel.AndMore))
}

func TestReplayRunsBeforeTheSearch(t *testing.T) {
	token := mustFail(t, failsAbove(41)).Token
	f := mustFail(t, failsAbove(10), hegel.Replay(token))
	wantText(t, f, "the Replay at explicit_test.go", "n := 42")
	wantDraws(t, mustFail(t, func(t *hegel.T) {
		if thousand.Draw(t) > 100 {
			t.Fail()
		}
	}, hegel.Replay(token)), 101)
}

func TestReplayedFailureGetsATokenForItsOwnProperty(t *testing.T) {
	token := mustFail(t, failsAbove(41), hegel.Name("old")).Token
	t.Setenv("HEGEL_REPLAY", mustFail(t, failsAbove(41), hegel.Name("new"), hegel.Replay(token)).Token)
	wantText(t, mustFail(t, failsAbove(41), hegel.Name("new")), "the case in HEGEL_REPLAY failed")
}

func TestTokenThatNoLongerFitsFails(t *testing.T) {
	name := hegel.Name("edited")
	token := mustFail(t, failsAbove(41), name).Token
	for edit, property := range map[string]func(*hegel.T){
		"another type":    func(t *hegel.T) { gen.String().Draw(t) },
		"narrower bounds": func(t *hegel.T) { digit.Draw(t) },
		"more draws":      func(t *hegel.T) { thousand.Draw(t); digit.Draw(t) },
		"fewer draws":     func(*hegel.T) {},
		"rejected":        func(t *hegel.T) { t.Assume(thousand.Draw(t) != 42) },
	} {
		t.Run(edit, func(t *testing.T) {
			wantText(t, only[*hegel.UsageError](t, seeded(property, hegel.Replay(token))), "this Replay no longer fits")
			t.Setenv("HEGEL_REPLAY", token)
			wantText(t, seeded(property, name), "HEGEL_REPLAY no longer fits")
		})
	}
}

func TestUnreadableTokenFails(t *testing.T) {
	token := mustFail(t, failsAbove(41)).Token
	for text, want := range map[string]string{token[:len(token)-2]: "garbled", "3" + token[1:]: "in format 3", "@absent": "absent"} {
		t.Setenv("HEGEL_REPLAY", text)
		wantText(t, seeded(func(*hegel.T) {}), "HEGEL_REPLAY cannot be used", want)
	}
}

func TestReplayVariableBeatsEverythingForItsPropertyAlone(t *testing.T) {
	name := hegel.Name("named")
	t.Setenv("HEGEL_REPLAY", mustFail(t, failsAbove(41), name).Token)
	wantDraws(t, mustFail(t, failsAbove(10), name, hegel.Example(500), hegel.Phases()), 42)
	wantDraws(t, mustFail(t, failsAbove(10), hegel.Name("other")), 11)

	var output strings.Builder
	mustPass(t, failsAbove(42), name, hegel.Output(&output))
	wantText(t, &output, "the failure is gone")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := seeded(failsAbove(41), name, hegel.Context(ctx)); !errors.Is(err, context.Canceled) {
		t.Errorf("a replay that never ran gave %v", err)
	}
}

func TestReplayVariableInATest(t *testing.T) {
	reports := testenv.Build(t, "reports")
	replay := replaySetting(t, wantFailed(t, reports.Run(t, "TestAwkward", "HEGEL_SEED=1")))
	wantPassed(t, reports.Run(t, "TestAwkward", replay, "FIXED=1"), "the failure is gone")
	wantPassed(t, reports.Run(t, "TestPasses", replay, "-test.v"), "names another test's property", "100 cases passed")

	replay = replaySetting(t, wantFailed(t, reports.Run(t, "TestOneOrTwo", "HEGEL_SEED=1")))
	wantFailed(t, reports.Run(t, "TestOneOrTwo", replay, "FIXED=1"), "names a property that did not run")

	// Both fixtures have a test of this name.
	replay = replaySetting(t, wantFailed(t, reports.Run(t, "TestCount", "HEGEL_SEED=1")))
	wantPassed(t, testenv.Build(t, "process").Run(t, "TestCount", replay), "100 cases")
}

func TestExampleWithAndMoreIsNeverRejectedSilently(t *testing.T) {
	for name, reject := range rejections {
		t.Run(name, func(t *testing.T) {
			for _, drawsBefore := range []int{0, 2} {
				wantUsageError(t, "this Example checks nothing", func(t *hegel.T) {
					n := digit.Draw(t)
					for range drawsBefore {
						digit.Draw(t)
					}
					if n == 77 {
						reject(t)
					}
				}, hegel.Example(77, hegel.AndMore))
			}
		})
	}
	wantUsageError(t, "rejects it", machineOf(hegel.Rule("rule", func(t *hegel.T) { t.Assume(digit.Draw(t) != 77) })),
		hegel.Example(hegel.Step("rule", 77), hegel.AndMore))
}

func TestExampleWithAndMoreTriesOtherValuesForTheRest(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		n := digit.Draw(t)
		t.Assume(digit.Draw(t) > 4)
		hegel.Equal(t, n, 0)
	}, hegel.Example(77, hegel.AndMore))
	wantText(t, f, "the Example at", "n := 77")
}

func TestAnExampleThatRunsAgainGetsItsValuesUnchanged(t *testing.T) {
	sentinel, runs := new(7), 0
	mustPass(t, func(t *hegel.T) {
		runs++
		xs, p := gen.SliceOf(gen.Int[int]()).Draw(t), gen.Just(sentinel).Draw(t)
		if xs[0]++; xs[0] != 2 || p != sentinel {
			t.Fatal("the values have changed")
		}
		t.Assume(gen.Int[int]().Draw(t) != 0)
	}, hegel.Example([]int{1}, sentinel, hegel.AndMore), hegel.Phases(hegel.PhaseExplicit))
	if runs < 2 {
		t.Errorf("the example ran %d times", runs)
	}
}
