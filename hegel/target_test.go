package hegel_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestStatisticsShowTheBestScoreOfATargetThatIsGivenTwice(t *testing.T) {
	var log strings.Builder
	mustPass(t, func(t *hegel.T) {
		t.Event("unrelated")
		t.Target("twice \xff", float64(thousand.Draw(t)))
		t.Target("twice \xff", 0)
	}, hegel.Statistics(true), hegel.Output(&log))
	wantText(t, &log, "100 cases passed", "1000")
}

func TestTargetLeadsToANarrowPeak(t *testing.T) {
	// Without climbing, one run in 250 would come this close.
	const peak, near = 0.8183098, 2e-6
	for name, fraction := range map[string]func(*hegel.T) float64{
		"int":    func(t *hegel.T) float64 { return float64(gen.Range(0, 100_000_000).Draw(t)) / 100_000_000 },
		"uint64": func(t *hegel.T) float64 { return float64(gen.Int[uint64]().Draw(t)) / (1 << 64) },
		"float":  gen.Float[float64]().Min(0).Max(1).Draw,
	} {
		for seed := range uint64(unlessShort(searchSeeds, 1)) {
			least := math.Inf(1)
			mustPass(t, func(t *hegel.T) {
				distance := math.Abs(fraction(t) - peak)
				least = min(least, distance)
				t.Target("closeness", -distance)
			}, hegel.Seed(seed), hegel.Cases(1000))
			if least > near {
				t.Errorf("%s: seed %d came no closer than %v", name, seed, least)
			}
		}
	}
}

func TestReportGivesTheBestScore(t *testing.T) {
	best := 0
	f := mustFail(t, func(t *hegel.T) {
		n := gen.Range(0, 1<<30).Draw(t)
		best = max(best, n)
		t.Target("size", float64(n))
		if n > 5000 {
			t.FailNow()
		}
	})
	wantDraws(t, f, 5001)
	wantText(t, f, fmt.Sprintf("best:  the highest score for Target \"size\" in any case was %d\n", best))
}

func TestTargetFindsAnExtremeThatChanceMisses(t *testing.T) {
	seeds := unlessShort(10, 4)
	found := func(targeted bool) (n int) {
		for seed := range uint64(seeds) {
			err := seeded(func(t *hegel.T) {
				x, y := gen.Range(0, 1000).Draw(t), gen.Range(0, 1000).Draw(t)
				distance := max(x-617, 617-x) + max(y-283, 283-y)
				if targeted {
					t.Target("nearness", -float64(distance))
				}
				if distance <= 1 {
					t.Fail()
				}
			}, hegel.Seed(seed), hegel.Cases(1000), hegel.Phases(hegel.PhaseGenerate, hegel.PhaseTarget))
			if err != nil {
				n++
			}
		}
		return n
	}
	if with, without := found(true), found(false); with <= seeds/2 || without >= seeds/2 {
		t.Errorf("of %d seeds, %d found it with Target and %d without", seeds, with, without)
	}
}
