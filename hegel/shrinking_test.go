package hegel_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestLongInputReachesItsThresholdInFewExecutions(t *testing.T) {
	// Each size draws an input of at most twice the threshold n, and returns its length.
	for name, c := range map[string]struct {
		longest int
		size    func(t *hegel.T, n int) int
	}{
		"slice":  {10_000, func(t *hegel.T, n int) int { return len(gen.SliceOf(thousand).MaxLen(2 * n).Draw(t)) }},
		"map":    {10_000, func(t *hegel.T, n int) int { return len(gen.MapOf(gen.Int[int](), digit).MaxLen(2 * n).Draw(t)) }},
		"string": {1_000_000, func(t *hegel.T, n int) int { return len(gen.String().MaxLen(2 * n).Draw(t)) }},
		"history": {10_000, func(t *hegel.T, n int) (steps int) {
			t.Steps(hegel.MaxSteps(2*n), hegel.Rule("put", func(t *hegel.T) { digit.Draw(t); steps++ }), hegel.Rule("get", func(*hegel.T) { steps++ }))
			return steps
		}},
	} {
		for _, n := range []int{100, 1000, c.longest}[:unlessShort(3, 1)] {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				t.Parallel()
				executions := 0 // The count starts at the first failure.
				f := mustFail(t, func(t *hegel.T) {
					executions += min(executions, 1)
					if size := c.size(t, n); size >= n {
						executions = max(executions, 1)
						t.Fatal(size)
					}
				}, hegel.Cases(5000), hegel.UnboundedChoices(true), hegel.PrintTokens(false))
				hegel.Equal(t, f.Message, fmt.Sprint(n))
				wantText(t, f, "smallest input found")
				if executions > 2500 {
					t.Errorf("it took %d executions", executions)
				}
			})
		}
	}
}

func TestValuesThatDependOnEachOtherShrinkTogether(t *testing.T) {
	equalFloats := func(g gen.FloatGen[float64], least float64) func(*hegel.T) {
		return func(t *hegel.T) {
			if a, b := g.Draw(t), g.Draw(t); a == b && a >= least {
				t.Fatal(a, b)
			}
		}
	}
	vast := new(big.Int).Exp(big.NewInt(10), big.NewInt(25), nil)
	for want, property := range map[string]func(*hegel.T){
		"[500] 1": func(t *hegel.T) {
			xs := gen.SliceOf(thousand).Draw(t)
			if n := digit.Draw(t); n == len(xs) && n > 0 && slices.Max(xs) >= 500 {
				t.Fatal(xs, n)
			}
		},
		"[1 0]": func(t *hegel.T) {
			xs := gen.SliceOf(digit).Draw(t)
			t.Assume(len(xs) == 0 || slices.Max(xs) < len(xs))
			for i, j := range xs {
				if i != j && xs[j] == i {
					t.Fatal(xs)
				}
			}
		},
		"8 8":     equalFloats(gen.Float[float64]().Finite(), 7.5),
		"0.3 0.3": equalFloats(gen.Float[float64]().Min(0).Max(0.45), 0.25),
		vast.String(): func(t *hegel.T) {
			if n := gen.BigInt().Draw(t); n.Cmp(vast) >= 0 {
				t.Fatal(n)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			for seed := range uint64(unlessShort(10, 2)) {
				hegel.Equal(t, mustFail(t, property, hegel.Seed(seed), hegel.Cases(5000)).Message, want)
			}
		})
	}
}

func TestShrinkTimeEndsShrinking(t *testing.T) {
	executions := 0
	slow := func(t *hegel.T) {
		if n := gen.Range(0, math.MaxInt32).Draw(t); n > 1_234_567 {
			executions++
			time.Sleep(20 * time.Millisecond)
			t.Fail()
		}
	}
	f := mustFail(t, slow, hegel.ShrinkTime(100*time.Millisecond))
	wantText(t, f, "shrinking ran out of time", "n := ", "rerun: ")
	wantNoText(t, f, "smallest", "flaky")
	if executions > 8 {
		t.Errorf("%d cases of 20ms were run", executions)
	}
	t.Setenv("HEGEL_SHRINK_TIME", "1ns")
	wantText(t, mustFail(t, failsAbove(41)), "shrinking ran out of time")
	wantText(t, mustFail(t, failsAbove(41), hegel.ShrinkTime(math.MaxInt64)), "smallest input found")
	wantUsageError(t, "leaves no time", idle, hegel.ShrinkTime(0))
}

func TestNumbersThatMustStayCloseShrinkTogether(t *testing.T) {
	executions, positive := 0, gen.Range(1, math.MaxInt)
	wantDraws(t, mustFail(t, func(t *hegel.T) {
		executions++
		if a, b := positive.Draw(t), positive.Draw(t); a >= 1<<20 && a-b == 2 {
			t.FailNow()
		}
	}, hegel.Cases(20_000)), 1<<20, 1<<20-2)
	if executions > 25_000 {
		t.Errorf("it took %d executions", executions)
	}
}

func TestListThatMustStayLongShrinksInFewExecutions(t *testing.T) {
	executions := 0
	f := mustFail(t, func(t *hegel.T) {
		executions++
		if len(gen.SliceOf(thousand).MaxLen(3000).Draw(t)) >= 2000 {
			t.FailNow()
		}
	})
	wantDraws(t, f, make([]int, 2000))
	if executions > 500 {
		t.Errorf("it took %d executions", executions)
	}
}
