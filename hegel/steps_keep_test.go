package hegel_test

import (
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

func TestStepsKeepLineFailsUntilTheBugIsFixed(t *testing.T) {
	for name, c := range map[string]struct {
		keep     string
		property func(t *hegel.T, bug bool)
	}{
		"pool, Chance and Loop": {
			`hegel.Example(2, hegel.Step("put", 2, 0, 7), hegel.Step("drop", 7, true)`,
			func(t *hegel.T, bug bool) {
				size, keys := gen.Range(2, 8).Draw(t), pool.New[int](t)
				t.Steps(hegel.MaxSteps(10),
					hegel.Rule("put", func(t *hegel.T) {
						for i := range t.Loop(2, size) {
							keys.Add(t, gen.Range(7*i, 7*i+5).Draw(t))
						}
					}),
					hegel.Rule("drop", func(t *hegel.T) {
						if key, twice := keys.Take().Draw(t), t.Chance(0.5); bug && twice && key >= 7 && key <= 12 {
							t.Fatal("dropped", key)
						}
					}))
			},
		},
		"draws after the failure": {
			`hegel.Example(hegel.Step("r", 5), hegel.AndMore)`,
			func(t *hegel.T, bug bool) {
				t.Steps(hegel.Rule("r", func(t *hegel.T) {
					if gen.Range(0, 9).Draw(t) >= 5 && bug {
						t.Fatal("large")
					}
					gen.Bool().Draw(t)
				}))
				gen.Bool().Draw(t)
			},
		},
		"sampled invariant and an end": {
			`hegel.Example(hegel.Step("break"), "")`,
			func(t *hegel.T, bug bool) {
				broken := false
				t.Steps(hegel.Rule("idle", idle), hegel.Rule("break", func(t *hegel.T) { broken = bug; t.EndSteps() }),
					hegel.Invariant("whole", func(t *hegel.T) {
						if broken {
							t.Error("broken")
						}
					}).Sampled())
				gen.String().Draw(t)
			},
		},
		"references in a pool": {
			`hegel.Example(hegel.Step("new"), hegel.Step("inc", hegel.Picked(1)), hegel.Step("inc", hegel.Picked(1)))`,
			func(t *hegel.T, bug bool) {
				cells := pool.New[*int](t)
				t.Steps(hegel.Rule("new", func(t *hegel.T) { cells.Add(t, new(0)) }), hegel.Rule("inc", func(t *hegel.T) {
					cell := cells.Pick().Draw(t)
					if *cell++; *cell == 2 && bug {
						t.Fatal("twice")
					}
				}))
			},
		},
		"two machines": {
			`hegel.Replay(`,
			func(t *hegel.T, bug bool) {
				t.Steps(hegel.Rule("r", idle))
				t.Steps(hegel.Rule("r", func(t *hegel.T) { hegel.Equal(t, bug, false) }))
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			buggy := func(t *hegel.T) { c.property(t, true) }
			found := mustFail(t, buggy)
			wantText(t, found, "keep:  "+c.keep)
			kept := keptOption(t, found.Error())
			again := mustFail(t, buggy, kept, explicitOnly)
			wantSteps(t, again, stepsIn(found.Error())...)
			if again.Message != found.Message || again.Line != found.Line {
				t.Errorf("the kept case gave\n%v\nin place of\n%v", again, found)
			}
			mustPass(t, func(t *hegel.T) { c.property(t, false) }, kept, explicitOnly)
		})
	}
}

func TestStepsOfAnExampleMustFit(t *testing.T) {
	property := func(t *hegel.T) {
		keys := pool.New[int](t)
		t.Steps(
			hegel.Rule("put", func(t *hegel.T) { keys.Add(t, gen.Int[int]().Draw(t)) }),
			hegel.Rule("drop", func(t *hegel.T) { keys.Take().Draw(t) }),
			hegel.Rule("blocked", idle).When(func() bool { return false }),
			hegel.Rule("fussy", func(t *hegel.T) { t.Assume(false) }),
			hegel.Rule("end", (*hegel.T).EndSteps),
		)
	}
	for want, steps := range map[string][]any{
		"names no rule":   {hegel.Step("pot", 1)},
		"blocked by When": {hegel.Step("blocked")},
		"or rejects it":   {hegel.Step("fussy")},
		"too few values":  {hegel.Step("put")},
		"more values":     {hegel.Step("put", 1, 2)},
		"not in the pool": {hegel.Step("put", 1), hegel.Step("drop", 1), hegel.Step("drop", 1)},
		"too many values": {hegel.Step("end"), hegel.Step("put", 1)},
	} {
		wantUsageError(t, want, property, hegel.Example(steps...))
	}
}

func TestStepsTakeAnyTextForAName(t *testing.T) {
	for _, name := range []string{"", "\xff", "a\x00b", `"), panic("`} {
		property := machineOf(hegel.Rule("\xfe", idle), hegel.Rule(name, func(t *hegel.T) { t.Fail() }))
		kept := keptOption(t, mustFail(t, property).Error())
		wantText(t, mustFail(t, property, kept, explicitOnly).Error(), "the Example at")
	}
}
