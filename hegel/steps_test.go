package hegel_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

func TestStepsReportTheShortestHistory(t *testing.T) {
	wantGolden(t, "machines/history", machinesReport(t, "TestHistory"))
}

func TestStepsTokenSaysWhenTheFailureIsGone(t *testing.T) {
	for _, test := range []string{"TestHistory", "TestRounds", "TestFatalInAWorker"} {
		replay := replaySetting(t, machinesReport(t, test))
		wantText(t, machinesReport(t, test, replay), "the case in HEGEL_REPLAY failed")
		wantPassed(t, machinesFixture(t).Run(t, test, replay, "FIXED=1"), "the failure is gone")
	}
}

func TestStepsThatCanNeverRunFail(t *testing.T) {
	never := hegel.Rule("never", idle).When(func() bool { return false })
	fussy := hegel.Rule("fussy", func(t *hegel.T) { t.Assume(false) })
	t.Run("blocked", func(t *testing.T) { wantRunError(t, machineOf(never), "checked nothing", `["never"]`) })
	t.Run("concurrent", func(t *testing.T) {
		wantRunError(t, machineOf(never, fussy, hegel.Concurrent(2), hegel.MaxSteps(2)), `["never" "fussy"]`)
	})
	t.Run("beside a machine that runs", func(t *testing.T) {
		wantRunError(t, func(t *hegel.T) { t.Steps(hegel.Rule("fine", idle)); t.Steps(never) }, `["never"]`)
	})
	t.Run("rejected", func(t *testing.T) {
		err := seeded(func(t *hegel.T) {
			empty := pool.New[int](t)
			t.Steps(never, fussy, hegel.Rule("use", func(t *hegel.T) { empty.Pick().Draw(t) }))
		}, hegel.Cases(3))
		wantText(t, err, "checked nothing", `["never" "fussy" "use"]`)
	})
}

func TestStepsCheckInvariantsAtTheStartAndAfterEveryStep(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		trace := ""
		t.Steps(
			hegel.Rule("r", func(t *hegel.T) { t.Assume(t.Chance(0.8)); trace += "r" }),
			hegel.Invariant("a", func(*hegel.T) { trace += "a" }),
			hegel.Invariant("b", func(*hegel.T) { trace += "b" }),
		)
		hegel.Equal(t, trace, "ab"+strings.Repeat("rab", strings.Count(trace, "r")))
	})
}

func TestStepsCatchAnInvariantThatIsFalseOnlyBetweenTwoSteps(t *testing.T) {
	failure := mustFail(t, func(t *hegel.T) {
		n := 0
		t.Steps(hegel.Rule("inc", func(*hegel.T) { n++ }), hegel.Invariant("not 3", func(t *hegel.T) {
			if n == 3 {
				t.Fatal("3")
			}
		}))
	}, hegel.Cases(5))
	wantSteps(t, failure, "inc", "inc", "inc")
	wantText(t, failure, "invariant not 3:")
}

func TestStepsCheckASampledInvariantAtBothEndsAndSeldomBetween(t *testing.T) {
	between := 0
	mustPass(t, func(t *hegel.T) {
		trace := ""
		t.Steps(hegel.Rule("r", func(*hegel.T) { trace += "r" }), hegel.Invariant("i", func(*hegel.T) { trace += "i" }).Sampled())
		if trace[0] != 'i' || trace[len(trace)-1] != 'i' {
			t.Fatal(trace)
		}
		between += strings.Count(trace, "i") - 2
	})
	if between < 20 || between > 500 {
		t.Errorf("100 cases had %d checks in between, want about 100", between)
	}
}

func TestStepsShrinkATwoStepBugToTwo(t *testing.T) {
	wantSteps(t, mustFail(t, func(t *hegel.T) {
		armed := false
		t.Steps(
			hegel.Rule("idle", func(t *hegel.T) { gen.String().Draw(t) }),
			hegel.Rule("fire", func(t *hegel.T) { hegel.Equal(t, armed, false) }),
			hegel.Rule("arm", func(*hegel.T) { armed = true }),
		)
	}), "arm", "fire")
}

func TestStepsEndWhenARuleSaysSo(t *testing.T) {
	ended := 0
	mustPass(t, func(t *hegel.T) {
		trace := ""
		t.Steps(
			hegel.Rule("go on", func(*hegel.T) { trace += "g" }),
			hegel.Rule("end", func(t *hegel.T) { t.EndSteps(); trace += "E" }),
			hegel.Invariant("i", func(*hegel.T) { trace += "i" }),
		)
		if _, after, found := strings.Cut(trace, "E"); found {
			hegel.Equal(t, after, "i")
			ended++
		}
	})
	if ended == 0 {
		t.Error("no case ended its machine")
	}
}

func TestStepsEndOnlyTheInnermostMachine(t *testing.T) {
	longest := 0
	mustPass(t, func(t *hegel.T) {
		outer := 0
		t.Steps(hegel.MaxSteps(3), hegel.Rule("outer", func(t *hegel.T) {
			t.Steps(hegel.Rule("inner", (*hegel.T).EndSteps))
			outer++
		}))
		longest = max(longest, outer)
	})
	if longest != 3 {
		t.Errorf("the outer machine took at most %d steps, want 3", longest)
	}
}

func TestStepsFailLateAndAgainFromTheToken(t *testing.T) {
	property := func(t *hegel.T) {
		n := 0
		t.Steps(hegel.MaxSteps(200), hegel.Rule("inc", func(t *hegel.T) {
			if n++; n == 151 {
				t.Fatal("step 151")
			}
		}))
	}
	found := mustFail(t, property, hegel.Phases(hegel.PhaseGenerate))
	again := mustFail(t, property, hegel.Replay(found.Token), explicitOnly)
	wantSteps(t, again, slices.Repeat([]string{"inc"}, 151)...)
}

func TestStepsObeyWhen(t *testing.T) {
	pops := 0
	mustPass(t, func(t *hegel.T) {
		size := 0
		t.Steps(
			hegel.Rule("push", func(*hegel.T) { size++ }).When(func() bool { return size < 2 }),
			hegel.Rule("pop", func(*hegel.T) { size--; pops++ }).When(func() bool { return size > 0 }),
			hegel.Invariant("bounded", func(t *hegel.T) { hegel.Equal(t, 0 <= size && size <= 2, true) }),
		)
	}, hegel.Cases(20))
	if pops < 20 {
		t.Errorf("pop ran %d times", pops)
	}
}

func TestStepsFailIfARuleThatMustRunNeverCompletes(t *testing.T) {
	other, short := hegel.Rule("other", idle).MustRun(), hegel.MaxSteps(5)
	blocked := hegel.Rule("blocked", idle).When(func() bool { return false })
	rejecting := hegel.Rule("rejecting", func(t *hegel.T) { t.Assume(false) })
	mustPass(t, machineOf(short, other, blocked, rejecting))
	wantRunError(t, machineOf(short, other, blocked.MustRun(), rejecting.MustRun()), "checked too little", `MustRun: ["blocked" "rejecting"]`)
}

func TestStepsShowNothingFromRejectedOnes(t *testing.T) {
	for _, workers := range []int{1, 3} {
		var table strings.Builder
		property := func(failAt int) func(*hegel.T) {
			return func(t *hegel.T) {
				done := pool.New[int](t)
				t.Steps(hegel.Concurrent(workers), hegel.MaxSteps(10),
					hegel.Rule("ghost", func(t *hegel.T) {
						ghostly := gen.Bool().Draw(t)
						t.Log("ghost", ghostly)
						t.Event("haunted")
						t.Assume(false)
					}),
					hegel.Rule("real", func(t *hegel.T) {
						done.Add(t, 0)
						if done.Len() >= failAt {
							t.Error("enough")
						}
					}))
			}
		}
		for seed := range uint64(5) {
			failure := mustFail(t, property(6), hegel.Seed(seed), hegel.Phases(hegel.PhaseGenerate))
			wantNoText(t, failure, "ghost")
			wantText(t, failure, "step 6: real")
		}
		mustPass(t, property(1000), hegel.Cases(10), hegel.Statistics(true), hegel.Output(&table))
		wantNoText(t, table.String(), "haunted")
		wantText(t, table.String(), "NEVER RAN")
	}
}

func TestStepsSurviveARuleThatRecoversItsRejection(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		steps, checks := 0, -1
		t.Steps(hegel.MaxSteps(5), hegel.Invariant("count", func(*hegel.T) { checks++ }), hegel.Rule("r", func(t *hegel.T) {
			defer func() { _ = recover() }()
			t.Assume(t.Chance(0.5))
			steps++
		}))
		hegel.Equal(t, checks, steps)
	})
}

func TestStepsThatHangAsTheyAreRejectedTimeOut(t *testing.T) {
	failure := mustFail(t, machineOf(hegel.MaxSteps(1), hegel.Rule("r", func(t *hegel.T) {
		defer func() { <-t.Context().Done() }()
		t.Assume(false)
	})), hegel.CaseTimeout(100*time.Millisecond), hegel.Phases(hegel.PhaseGenerate))
	wantText(t, failure.Message, "still running after")
}

func TestStepsShrinkAUseAfterFreeAmongOtherRules(t *testing.T) {
	property := func(t *hegel.T) {
		handles, freed := pool.New[int](t), []bool{}
		var parts []hegel.Part
		for i := range 10 {
			parts = append(parts, hegel.Rule(fmt.Sprint("other ", i), func(t *hegel.T) {
				gen.Range(0, 100).Draw(t)
				if i%3 == 0 {
					handles.Pick().Draw(t)
				}
			}))
		}
		t.Steps(append(parts,
			hegel.Rule("use", func(t *hegel.T) {
				if freed[handles.Pick().Draw(t)] {
					t.Fatal("use after free")
				}
			}),
			hegel.Rule("free", func(t *hegel.T) { freed[handles.Pick().Draw(t)] = true }),
			hegel.Rule("alloc", func(t *hegel.T) { handles.Add(t, len(freed)); freed = append(freed, false) }),
		)...)
	}
	var missed [][]string
	for seed := range uint64(unlessShort(20, 4)) {
		history := stepsIn(mustFail(t, property, hegel.Seed(seed), hegel.Cases(1000)).Error())
		if !slices.Equal(history, []string{"alloc", "free", "use"}) {
			missed = append(missed, history)
		}
	}
	if len(missed) > 1 {
		t.Errorf("these histories are not the shortest: %q", missed)
	}
}

type counterMethods struct{ n int }

func (c *counterMethods) RuleAdd(*hegel.T)          { c.n += 2 }
func (c *counterMethods) Rule_sub(*hegel.T)         { c.n-- }
func (c *counterMethods) Invariant(t *hegel.T)      { hegel.Equal(t, c.n == 1, false) }
func (c *counterMethods) Ruler() int                { return c.n }
func (c *counterMethods) InvariantsBroken() (n int) { return 0 }

type (
	misspeltMethods  struct{ counterMethods }
	pluralMethods    struct{ counterMethods }
	wrongTypeMethods struct{ counterMethods }
	valueMethods     struct{}
)

func (*misspeltMethods) RulsePush(*hegel.T)  {}
func (*pluralMethods) RulesPush(*hegel.T)    {}
func (wrongTypeMethods) RulePush(testing.TB) {}
func (valueMethods) RuleFail(t *hegel.T)     { t.Fail() }

func TestStepsTakeRulesAndInvariantsFromMethods(t *testing.T) {
	failure := mustFail(t, func(t *hegel.T) { t.Steps(hegel.Methods(&counterMethods{})) })
	wantSteps(t, failure, "Add", "sub")
	wantText(t, failure, "invariant Invariant:")
	wantSteps(t, mustFail(t, machineOf(hegel.Methods(valueMethods{}))), "Fail")
}

func TestStepsRefuseAWrongMachine(t *testing.T) {
	rule := hegel.Rule("r", idle)
	for want, parts := range map[string][]hegel.Part{
		"has no rules":                      {hegel.Invariant("i", idle)},
		`two rules are named "r"`:           {rule, rule},
		`two rules are named "Add"`:         {hegel.Rule("Add", idle), hegel.Methods(&counterMethods{})},
		"nil part":                          {rule, nil},
		`Rule "s" has a nil function`:       {hegel.Rule("s", nil)},
		`Invariant "i" has a nil function`:  {rule, hegel.Invariant("i", nil)},
		"the weight 0":                      {rule.Weight(0)},
		"the weight NaN":                    {rule.Weight(math.NaN())},
		"the weight +Inf":                   {rule.Weight(math.Inf(1))},
		"MaxSteps(0)":                       {rule, hegel.MaxSteps(0)},
		"MaxSteps(1000000000)":              {rule, hegel.MaxSteps(1e9)},
		"Concurrent(0)":                     {rule, hegel.Concurrent(0)},
		"Concurrent(1000000000)":            {rule, hegel.Concurrent(1e9)},
		"Methods was given nil":             {hegel.Methods(nil)},
		"RulsePush takes a *hegel.T":        {hegel.Methods(&misspeltMethods{})},
		"RulesPush takes a *hegel.T":        {hegel.Methods(&pluralMethods{})},
		"RulePush must have the type":       {hegel.Methods(wrongTypeMethods{})},
		"pass a *hegel_test.counterMethods": {hegel.Methods(counterMethods{})},
		"struct {} has no exported method":  {rule, hegel.Methods(struct{}{})},
	} {
		wantUsageError(t, want, machineOf(parts...))
	}
	wantUsageError(t, "outside Steps", func(t *hegel.T) { t.Steps(rule); t.EndSteps() })
}
