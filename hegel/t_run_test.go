package hegel_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
)

// traceOnce runs one case that draws nothing, and returns what it noted and the run's error.
func traceOnce(property func(t *hegel.T, note func(...any))) (string, error) {
	var notes []string
	err := seeded(func(t *hegel.T) {
		notes = nil
		property(t, func(args ...any) { notes = append(notes, strings.TrimSpace(fmt.Sprintln(args...))) })
	}, hegel.Example(), explicitOnly)
	return strings.Join(notes, "; "), err
}

func TestHowAPartEndsDecidesWhatGoesOn(t *testing.T) {
	for name, c := range map[string]struct {
		end   func(*hegel.T)
		want  string
		fails bool
	}{
		"return": {idle, "rest; cleanup false false; inner true; outer true; next true false", false},
		"Error":  {func(t *hegel.T) { t.Error("x") }, "rest; cleanup true false; inner false; outer false; next true true", true},
		"Fatal":  {func(t *hegel.T) { t.Fatal("x") }, "cleanup true false; inner false; outer false; next true true", true},
		"Skip":   {func(t *hegel.T) { t.Skip("x") }, "cleanup false true; inner true; outer true; next true false", false},
		"panic":  {func(*hegel.T) { panic("x") }, "cleanup true false", true},
		"Error and Skip": {
			func(t *hegel.T) { t.Error("x"); t.SkipNow() }, "cleanup true true; inner false; outer false; next true true", true,
		},
		"Fatal in a cleanup": {
			func(t *hegel.T) { t.Cleanup(t.FailNow) }, "rest; cleanup true false; inner false; outer false; next true true", true,
		},
		"Fatal in a goroutine": {
			func(t *hegel.T) { t.Go((*hegel.T).FailNow); <-t.Context().Done() },
			"rest; cleanup true false; inner false; outer false; next true true", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := traceOnce(func(t *hegel.T, note func(...any)) {
				note("outer", t.Run("outer", func(t *hegel.T) {
					note("inner", t.Run("inner", func(t *hegel.T) {
						t.Cleanup(func() { note("cleanup", t.Failed(), t.Skipped()) })
						c.end(t)
						note("rest")
					}))
				}))
				note("next", t.Run("next", idle), t.Failed())
			})
			hegel.Equal(t, got, c.want)
			if c.fails {
				hegel.Equal(t, only[*hegel.Failure](t, err).Panic != nil, name == "panic")
			} else {
				check(t, err)
			}
		})
	}
}

func TestAssumptionInAPartRejectsTheCase(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		n := digit.Draw(t)
		t.Run("even", func(t *hegel.T) { t.Assume(n%2 == 0) })
		hegel.Equal(t, n%2, 0)
	})
	got, _ := traceOnce(func(t *hegel.T, note func(...any)) {
		note(t.Run("fails", (*hegel.T).FailNow))
		note(t.Run("assumes", func(t *hegel.T) { t.Assume(false) }))
	})
	hegel.Equal(t, got, "false")
}

func TestPartEndsItsGoroutinesThenItsContextThenItsCleanups(t *testing.T) {
	got, err := traceOnce(func(t *hegel.T, note func(...any)) {
		t.Cleanup(func() { note("case") })
		var dir string
		t.Run("part", func(t *hegel.T) {
			dir = t.TempDir()
			t.Cleanup(func() { note("first") })
			t.Cleanup(func() { note("second", t.Context().Err()) })
			t.Go(func(t *hegel.T) {
				time.Sleep(time.Millisecond)
				note("goroutine", t.Context().Err())
			})
		})
		_, err := os.Stat(dir)
		note("after", os.IsNotExist(err), t.Context().Err())
		t.Run("fatal", (*hegel.T).FailNow)
		note("after Fatal", t.Context().Err())
	})
	wantText(t, only[*hegel.Failure](t, err), `run "fatal"`)
	hegel.Equal(t, got, "goroutine <nil>; second context canceled; first; after true <nil>; after Fatal <nil>; case")
}

func TestPartEndsItsGoroutinesAndContextUnderSynctest(t *testing.T) {
	hegel.Test(t, func(t *hegel.T) {
		slept, stopped := false, make(chan bool)
		t.Run("part", func(t *hegel.T) {
			t.Go(func(*hegel.T) { time.Sleep(time.Hour); slept = true })
			go func() { <-t.Context().Done(); close(stopped) }()
		})
		hegel.Equal(t, slept, true)
		<-stopped
	}, hegel.Synctest(), hegel.Seed(1))
}

func TestCleanupsOfAPartThatHangsStillRun(t *testing.T) {
	released, release := make(chan bool, 100), make(chan bool)
	defer close(release)
	err := seeded(func(t *hegel.T) {
		t.Run("outer", func(t *hegel.T) {
			t.Run("hangs", func(t *hegel.T) {
				t.Cleanup(func() { released <- true })
				<-release
			})
		})
	}, hegel.CaseTimeout(100*time.Millisecond), hegel.Example(), explicitOnly)
	if err == nil || len(released) == 0 {
		t.Errorf("%d cleanups ran, and the run's error is %v", len(released), err)
	}
}

func TestPartGivesItsNameAndScopeToGoroutinesAndWorkers(t *testing.T) {
	var steps atomic.Int32
	mustPass(t, func(t *hegel.T) {
		want := t.Name() + "/a_b/c"
		var open atomic.Int32
		inPart := func(t *hegel.T) {
			hegel.Equal(t, t.Name(), want)
			open.Add(1)
			t.Cleanup(func() { open.Add(-1) })
		}
		t.Run("a b", func(t *hegel.T) {
			t.Run("c", func(t *hegel.T) {
				inPart(t)
				t.Go(inPart)
				t.Steps(hegel.Concurrent(2), hegel.MaxSteps(2), hegel.Rule("r", func(t *hegel.T) { inPart(t); steps.Add(1) }))
			})
			hegel.Equal(t, open.Load(), 0)
		})
	}, hegel.Cases(20))
	hegel.Equal(t, steps.Load() > 0, true)
}

func TestReportShowsWhatHappenedUnderEachPart(t *testing.T) {
	property := func(t *hegel.T) {
		n := digit.Draw(t)
		t.Run("silent", idle)
		t.Run("table", func(t *hegel.T) {
			t.Run("row 1", func(t *hegel.T) {
				m := thousand.Draw(t)
				if n > 2 && m > 40 {
					t.Fatal("too large")
				}
			})
		})
		t.Log("afterwards")
	}
	f := mustFail(t, property)
	wantText(t, f, "n := 3", `run "table"`, `run "row 1"`, "m := 41", "too large", "afterwards", "keep:  hegel.Example(3, 41")
	wantNoText(t, f, "silent")
	indent := func(text string) int { return len(lastMatch(t, f.Error(), `(?m)^( *).*`+text)) }
	if indent("n := ") >= indent(`run "row`) || indent(`run "row`) >= indent("m := ") || indent("afterwards") != indent("n := ") {
		t.Errorf("the parts are not indented:\n%v", f)
	}
	hegel.Equal(t, mustFail(t, property, hegel.Example(3, 41), explicitOnly).Line, f.Line)
}

func TestPartInsideAStep(t *testing.T) {
	property := func(t *hegel.T) {
		sum := 0
		t.Steps(hegel.Rule("add", func(t *hegel.T) {
			n := 0
			t.Run("skipped", (*hegel.T).SkipNow)
			t.Run("choose", func(t *hegel.T) {
				n = digit.Draw(t)
				t.Assume(n == 0 || n == 9) // This rejects the step.
			})
			sum += n
			t.Run("check", func(t *hegel.T) {
				if sum > 9 {
					t.Fatal("the sum is", sum)
				}
			})
		}))
	}
	wantText(t, mustFail(t, property), `run "choose"`, `run "check"`, "18", `keep:  hegel.Example(hegel.Step("add", 9), hegel.Step("add", 9)`)
	wantText(t, mustFail(t, property, hegel.Example(hegel.Step("add", 9), hegel.Step("add", 9)), explicitOnly), "the sum is 18")

	mustPass(t, func(t *hegel.T) {
		steps := 0
		t.Steps(hegel.Rule("last", func(t *hegel.T) { steps++; t.Run("end", (*hegel.T).EndSteps) }))
		hegel.Equal(t, steps <= 1, true)
	})
}

func TestMachineInsideAPartCanEndTheOuterOne(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		ended := false
		t.Steps(hegel.Rule("outer", func(outer *hegel.T) {
			hegel.Equal(outer, ended, false)
			outer.Run("part", func(t *hegel.T) {
				t.Steps(hegel.Rule("inner", func(*hegel.T) { outer.EndSteps(); ended = true }))
			})
		}))
	})
}

func TestStepsInsideAPart(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		count := 0
		t.Run("machine", func(t *hegel.T) {
			t.Steps(hegel.Rule("add", func(t *hegel.T) {
				if digit.Draw(t) < 5 {
					t.Skip() // This rejects the step, and does not end the part.
				}
				count++
			}))
		})
		if thousand.Draw(t) > 6 && count > 1 {
			t.FailNow()
		}
	})
	wantText(t, f, `run "machine"`, `keep:  hegel.Example(hegel.Step("add", 5), hegel.Step("add", 5), 7)`)
}

func TestMisuseOfAPart(t *testing.T) {
	wantUsageError(t, `Run("a") was given a nil function`, func(t *hegel.T) { t.Run("a", nil) })
	wantUsageError(t, "a probability must be", func(t *hegel.T) {
		t.Run("fails", (*hegel.T).FailNow)
		t.Run("misuses", func(t *hegel.T) { t.Chance(2) })
	})
}
