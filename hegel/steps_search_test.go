package hegel_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestStepsRunToTheirLimit(t *testing.T) {
	for _, c := range []struct {
		limit, cases int
		parts        []hegel.Part
	}{
		{50, 40, nil},
		{500, 60, append([]hegel.Part{hegel.MaxSteps(500)}, slices.Repeat([]hegel.Part{hegel.Invariant("i", idle)}, 5)...)},
	} {
		full := 0
		mustPass(t, func(t *hegel.T) {
			steps := 0
			t.Steps(append(c.parts, hegel.Rule("r", func(t *hegel.T) { t.Assume(gen.Range(0, 9).Draw(t) != 5); steps++ }))...)
			if steps > c.limit {
				t.Fatal(steps)
			} else if steps == c.limit {
				full++
			}
		}, hegel.Cases(c.cases))
		if full < c.cases/2 {
			t.Errorf("%d of %d cases ran %d steps", full, c.cases, c.limit)
		}
	}
}

func TestStepsKeepToTheirWeightsOverARun(t *testing.T) {
	for _, weight := range []float64{1, 3, 100} {
		for seed := range uint64(unlessShort(searchSeeds, 1)) {
			light, heavy := 0.0, 0.0
			mustPass(t, machineOf(
				hegel.Rule("light", func(*hegel.T) { light++ }),
				hegel.Rule("heavy", func(*hegel.T) { heavy++ }).Weight(weight),
			), hegel.Cases(1000), hegel.Seed(seed))
			if ratio := heavy / light; ratio < weight/2 || ratio > weight*2 {
				t.Errorf("seed %d: the weight %v gave the ratio %.1f", seed, weight, ratio)
			}
		}
	}
}

func TestStepsAreNotWastedOnBlockedRules(t *testing.T) {
	for seed := range uint64(unlessShort(searchSeeds, 1)) {
		steps := 0
		parts := []hegel.Part{hegel.MaxSteps(20), hegel.Rule("ready", func(*hegel.T) { steps++ })}
		for i := range 20 {
			parts = append(parts, hegel.Rule(fmt.Sprint(i), idle).When(func() bool { return false }))
		}
		mustPass(t, machineOf(parts...), hegel.Seed(seed))
		if steps < 1400 {
			t.Errorf("seed %d: 100 histories of up to 20 steps had %d in all", seed, steps)
		}
	}
}

func TestStepsCompleteALongWorkflow(t *testing.T) {
	const stages = 10
	for seed := range uint64(unlessShort(searchSeeds, 1)) {
		next, completed := 0, 0
		var parts []hegel.Part
		for stage := range stages {
			parts = append(parts,
				hegel.Rule(fmt.Sprint("advance from ", stage), func(*hegel.T) { next++ }).When(func() bool { return next == stage }),
				hegel.Rule(fmt.Sprint("distraction ", stage), idle))
		}
		mustPass(t, func(t *hegel.T) {
			next = 0
			t.Steps(parts...)
			completed += next / stages
		}, hegel.Seed(seed), hegel.Cases(300))
		if completed < 45 {
			t.Errorf("seed %d: %d of 300 histories completed the workflow", seed, completed)
		}
	}
}

func TestStepsLeaveRulesOutOfSomeCases(t *testing.T) {
	for seed := range uint64(unlessShort(searchSeeds, 1)) {
		without, withAll := 0, 0
		mustPass(t, func(t *hegel.T) {
			var ran [3]int
			var parts []hegel.Part
			for i := range ran {
				parts = append(parts, hegel.Rule(fmt.Sprint(i), func(*hegel.T) { ran[i]++ }))
			}
			t.Steps(parts...)
			if min(ran[0], ran[1], ran[2]) > 0 {
				withAll++
			} else if ran[0]+ran[1]+ran[2] >= 40 { // Chance alone would not leave a rule out of so many steps.
				without++
			}
		}, hegel.Seed(seed))
		if without < 5 || withAll < 30 {
			t.Errorf("seed %d: %d long histories left a rule out, and %d histories had all", seed, without, withAll)
		}
	}
}

func TestStepsSearchLongerForARuleThatMustRun(t *testing.T) {
	cases := 0
	mustPass(t, func(t *hegel.T) {
		cases++
		t.Steps(hegel.MaxSteps(5), hegel.Rule("other", idle), hegel.Rule("late", idle).When(func() bool { return cases > 300 }).MustRun())
	})
	if cases <= 300 || cases >= 1000 {
		t.Errorf("the search had %d cases, want it to end soon after case 300", cases)
	}
}
