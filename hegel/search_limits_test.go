package hegel_test

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// The search makes extreme cases and reuses earlier ones. These tests check that neither breaks
// anything that a property may rely on.

func TestFunctionThatCallsItselfDoesNotOverflowTheStack(t *testing.T) {
	var size func() gen.Generator[int]
	branch := func(t *hegel.T) int { return size().Draw(t) + size().Draw(t) + size().Draw(t) }
	// The second generator starts with its branch, and grows without end more often than not.
	for _, leafFirst := range []bool{true, false} {
		size = func() gen.Generator[int] {
			if leafFirst {
				return gen.OneOf(gen.Just(1), gen.Just(1), gen.Just(1), gen.Custom(branch))
			}
			return gen.OneOf(gen.Custom(branch), gen.Just(1))
		}
		largest := 0
		mustPass(t, func(t *hegel.T) { largest = max(largest, size().Draw(t)) }, hegel.Cases(300))
		if largest < 5 || largest > 100_000 {
			t.Errorf("the largest tree had %d leaves", largest)
		}
	}
}

func TestLoopThatWaitsForAValueEnds(t *testing.T) {
	for name, g := range map[string]gen.Generator[int]{"Range": digit, "OneOf": gen.OneOf(gen.Just(0), gen.Just(1), gen.Just(2))} {
		longest := 0
		mustPass(t, func(t *hegel.T) {
			for draws := 1; g.Draw(t) != 0; draws++ {
				longest = max(longest, draws)
			}
		}, hegel.Cases(1000))
		if longest > 5000 {
			t.Errorf("%s: a case made %d draws", name, longest)
		}
	}
}

func TestRunThatAcceptsOnlyTheEmptyInputFails(t *testing.T) {
	wantRunError(t, func(t *hegel.T) {
		text := gen.String().Draw(t)
		t.Assume(text == "" || strings.HasPrefix(text, "zq:zq:"))
	}, "checked too little", "by Assume", "only 1 different input")
	// This run accepts few inputs too, but it passes because it has tried every input that there is.
	mustPass(t, func(t *hegel.T) { t.Assume(gen.Range(0, 39).Draw(t) < 2) })
}

func TestCoverSeesTheOddsOfChance(t *testing.T) {
	for name, draw := range map[string]func(*hegel.T){
		"a small space": func(t *hegel.T) { gen.Range(1, 35).Draw(t) },
		"rejections":    func(t *hegel.T) { t.Assume(gen.Int[int]().Draw(t)%4 == 1) },
	} {
		t.Run(name, func(t *testing.T) {
			property := func(share float64, wanted bool) func(*hegel.T) {
				return func(t *hegel.T) {
					fault := t.Chance(0.001)
					draw(t)
					t.Cover("wanted", fault == wanted, share)
				}
			}
			mustPass(t, property(0.9, false))
			wantRunError(t, property(0.25, true), `Cover "wanted"`)
		})
	}
}

func TestSmallSpaceIsCoveredBehindAFilterOrUnevenOdds(t *testing.T) {
	members := func(subset []int) (bits int) {
		for _, n := range subset {
			bits |= 1 << n
		}
		return bits
	}
	for want, g := range map[int]gen.Generator[int]{
		50: gen.Filter(gen.Range(1, 100), func(n int) bool { return n%2 == 0 }),
		32: gen.Map(gen.Subset([]int{0, 1, 2, 3, 4}), members),
	} {
		seen := map[int]bool{}
		mustPass(t, func(t *hegel.T) { seen[g.Draw(t)] = true })
		hegel.Equal(t, len(seen), want)
	}
}

// The search keeps the cases of a short range and those of a long one in different ways.
func TestLargerBudgetCoversALargerRange(t *testing.T) {
	for _, size := range []int{1000, 17_000} {
		seen, g := map[int]bool{}, gen.Range(-7, size-8)
		mustPass(t, func(t *hegel.T) { seen[g.Draw(t)] = true }, hegel.Cases(2*size))
		hegel.Equal(t, len(seen), size)
	}
}

func TestMemoryDependsOnTheCasesMadeAndNotOnTheBudget(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var before, after runtime.MemStats
	cases, g := 0, gen.SliceOf(gen.Range(0, 4000)).MinLen(3).MaxLen(3)
	runtime.ReadMemStats(&before)
	err := seeded(func(t *hegel.T) {
		g.Draw(t)
		if cases++; cases == 2000 {
			stop()
		}
	}, hegel.Cases(1e9), hegel.Context(ctx), hegel.Literals(false))
	runtime.ReadMemStats(&after)
	wantText(t, err, "stopped after 2000 cases")
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 50 {
		t.Errorf("2,000 cases allocated %d MB", megabytes)
	}
}

func TestRangeThatChangesFromCaseToCaseIsKeptTo(t *testing.T) {
	cases := 0
	mustPass(t, func(t *hegel.T) {
		cases++
		lo := cases % 3
		hi := lo + []int{9, 1, 30, 9, 5}[cases%5]
		if n := gen.Range(lo, hi).Draw(t); n < lo || n > hi {
			t.Fatalf("%d is not from %d to %d", n, lo, hi)
		}
	})
	hegel.Equal(t, cases, 100)
}
