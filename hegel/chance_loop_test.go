package hegel_test

import (
	"math"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestChanceKeepsToItsProbabilityAndShrinksToFalse(t *testing.T) {
	hits := 0
	mustPass(t, func(t *hegel.T) {
		hegel.Equal(t, []bool{t.Chance(0), t.Chance(1)}, []bool{false, true})
		for range 20 {
			if t.Chance(0.2) {
				hits++
			}
		}
	})
	if hits < 200 || hits > 700 {
		t.Errorf("%d of 2000 draws were true, want about 400", hits)
	}
	failure := mustFail(t, func(t *hegel.T) {
		t.Chance(0.9)
		if t.Chance(0.5) {
			t.Fail()
		}
	})
	wantText(t, failure, "hegel.Example(false, true)")
}

func TestLoopCountsWithinItsBounds(t *testing.T) {
	seen := map[int]bool{}
	mustPass(t, func(t *hegel.T) {
		n := 0
		for i := range t.Loop(2, 4) {
			hegel.Equal(t, i, n)
			n++
		}
		seen[n] = true
		for range t.Loop(1, math.MaxInt) {
			break
		}
	})
	hegel.Equal(t, seen, map[int]bool{2: true, 3: true, 4: true})
}

func TestLoopShrinksByDeletingIterations(t *testing.T) {
	failure := mustFail(t, func(t *hegel.T) {
		large := false
		for range t.Loop(0, 50) {
			large = gen.Range(0, 100).Draw(t) > 90 || large
		}
		hegel.Equal(t, large, false)
	})
	wantText(t, failure, "hegel.Example(1, 91)")
}

func TestChanceReadsAsASentenceUnlessItIsAssigned(t *testing.T) {
	wantText(t, mustFail(t, func(t *hegel.T) {
		crashed := t.Chance(0.5)
		if t.Chance(0.25) && crashed {
			t.FailNow()
		}
	}), "crashed := true", "t.Chance(0.25) is true", "keep:  hegel.Example(true, true)")
}
