package hegel_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/pool"
)

func TestConcurrentReportShowsEachRoundByWorker(t *testing.T) {
	wantGolden(t, "machines/rounds", machinesReport(t, "TestRounds"))
}

func TestConcurrentRulesLoseAnUpdate(t *testing.T) {
	failure := mustFail(t, func(t *hegel.T) {
		var counter, want atomic.Int64
		t.Steps(hegel.Concurrent(2), hegel.MaxSteps(10),
			hegel.Rule("inc", func(*hegel.T) {
				n := counter.Load()
				runtime.Gosched()
				counter.Store(n + 1)
				want.Add(1)
			}),
			hegel.Invariant("none lost", func(t *hegel.T) { hegel.Equal(t, counter.Load(), want.Load()) }))
	}, hegel.Cases(2000), hegel.Phases(hegel.PhaseGenerate))
	wantText(t, failure, "worker 1:", "worker 2:", "invariant none lost:")
}

func TestConcurrentRulesOverlapOnlyWithinAGroup(t *testing.T) {
	var mu sync.Mutex
	running, overlaps := map[string]int{}, map[[2]string]bool{}
	enter := func(name string) func(*hegel.T) {
		return func(*hegel.T) {
			mu.Lock()
			for other, n := range running {
				if n > 0 && other != name {
					overlaps[[2]string{min(name, other), max(name, other)}] = true
				}
			}
			running[name]++
			mu.Unlock()
			time.Sleep(time.Microsecond)
			mu.Lock()
			running[name]--
			mu.Unlock()
		}
	}
	mustPass(t, machineOf(hegel.Concurrent(4), hegel.MaxSteps(5),
		hegel.Rule("read", enter("read")).Group("r"),
		hegel.Rule("write", enter("write")).Group("w", "w"),
		hegel.Rule("both", enter("both")).Group("r").Group("w"),
		hegel.Rule("plain", enter("plain")),
		hegel.Invariant("alone", enter("invariant"))))
	hegel.Equal(t, overlaps, map[[2]string]bool{{"both", "read"}: true, {"both", "write"}: true})
}

func TestConcurrentFailureThatNeedsNoOverlapShrinksToOneStep(t *testing.T) {
	failure := mustFail(t, machineOf(hegel.Concurrent(3), hegel.MaxSteps(5), hegel.Rule("idle", idle),
		hegel.Rule("boom", func(t *hegel.T) {
			if n := gen.Range(0, 99).Draw(t); n >= 50 {
				panic(n)
			}
		})))
	wantSteps(t, failure, "boom")
	wantText(t, failure, "round 1:", "n := 50 ", "panic: 50")
}

func TestConcurrentFailureReplaysWhateverTheSchedule(t *testing.T) {
	for name, failure := range map[string]func(*hegel.T, *atomic.Bool){
		"Fatal":    func(t *hegel.T, _ *atomic.Bool) { t.Fatal("large") },
		"Error":    func(t *hegel.T, _ *atomic.Bool) { t.Error("large") },
		"EndSteps": func(t *hegel.T, broken *atomic.Bool) { broken.Store(true); t.EndSteps() },
	} {
		var runs atomic.Int32
		property := func(t *hegel.T) {
			var broken atomic.Bool
			t.Steps(hegel.Concurrent(3), hegel.MaxSteps(3), hegel.Rule("check", func(t *hegel.T) {
				if runs.Add(1)%3 == 0 {
					runtime.Gosched()
				}
				if gen.Range(0, 9).Draw(t) > 7 {
					failure(t, &broken)
				}
			}))
			hegel.Equal(t, broken.Load(), false)
		}
		for seed := range uint64(unlessShort(10, 3)) {
			found := mustFail(t, property, hegel.Seed(seed), hegel.Phases(hegel.PhaseGenerate))
			if found.Caveat != "" {
				t.Errorf("a failure by %s was taken for flaky: %v", name, found)
			}
			hegel.Equal(t, mustFail(t, property, hegel.Replay(found.Token), explicitOnly).Line, found.Line)
		}
	}
}

func TestConcurrentRuleThatStopsTheCaseStopsTheProperty(t *testing.T) {
	for name, stop := range map[string]func(*hegel.T){
		"Fatal":  func(t *hegel.T) { t.Fatal("stop") },
		"panic":  func(*hegel.T) { panic("stop") },
		"misuse": func(t *hegel.T) { t.Chance(2) },
	} {
		wentOn := false
		err := seeded(func(t *hegel.T) {
			var stopped atomic.Bool
			t.Steps(hegel.Concurrent(2), hegel.Rule("stop", func(t *hegel.T) { stopped.Store(true); stop(t) }))
			wentOn = wentOn || stopped.Load()
		})
		if err == nil || wentOn {
			t.Errorf("after %s, the error is %v, and whether the property went on is %v", name, err, wentOn)
		}
	}
}

func TestConcurrentFailureIsReportedThoughAnotherWorkerIsStuck(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	failure := mustFail(t, func(t *hegel.T) {
		var arrivals atomic.Int32
		second := make(chan struct{})
		t.Steps(hegel.Concurrent(2), hegel.MaxSteps(1), hegel.Rule("meet", func(t *hegel.T) {
			switch arrivals.Add(1) {
			case 1:
				select {
				case <-second:
					t.Log("stuck")
					<-release
					t.Assume(false)
				case <-time.After(20 * time.Millisecond):
					arrivals.Add(1)
				}
			case 2:
				close(second)
				t.Fatal("met")
			}
		}))
	}, hegel.Phases(hegel.PhaseGenerate))
	wantText(t, failure, ": met")
	wantText(t, failure, ": stuck")
}

func TestConcurrentRulesAreAwaitedThoughTheContextIsCancelled(t *testing.T) {
	var slow sync.Once
	failure := mustFail(t, func(t *hegel.T) {
		t.Cleanup(func() {
			t.Steps(hegel.Concurrent(2), hegel.Rule("slow", func(t *hegel.T) {
				slow.Do(func() { time.Sleep(400 * time.Millisecond); t.Error("late") })
			}))
		})
	})
	hegel.Equal(t, failure.Message, "late")
}

func TestConcurrentRuleEndsTheMachineWithItsRound(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		var ends atomic.Int32
		checksSince := int32(0)
		t.Steps(hegel.Concurrent(3), hegel.Rule("end", func(t *hegel.T) { t.EndSteps(); ends.Add(1) }),
			hegel.Invariant("i", func(*hegel.T) { checksSince += min(ends.Load(), 1) }))
		if n := ends.Load(); n > 3 || checksSince != min(n, 1) {
			t.Fatalf("%d rules ran, then %d checks", n, checksSince)
		}
	})
}

func TestConcurrentRulesNeverTakeTheSameValue(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		cells := pool.New[*int](t)
		var made, used atomic.Int32
		t.Steps(hegel.Concurrent(4), hegel.MaxSteps(10),
			hegel.Rule("make", func(t *hegel.T) { cells.Add(t, new(0)); made.Add(1) }),
			hegel.Rule("borrow", func(t *hegel.T) { *cells.Take().Draw(t) += 2; t.Assume(false) }),
			hegel.Rule("use", func(t *hegel.T) {
				cell := cells.Take().Draw(t)
				hegel.Equal(t, *cell%2, 0)
				*cell++
				used.Add(1)
			}),
			hegel.Invariant("balanced", func(t *hegel.T) { hegel.Equal(t, cells.Len(), int(made.Load()-used.Load())) }))
	}, hegel.Cases(unlessShort(100, 30)))
}

func TestGoDrawsTheSameWhateverTheSchedule(t *testing.T) {
	draws := func(order []int) (cases []string) {
		mustPass(t, func(t *hegel.T) {
			var values [3][]int
			turns := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})}
			for i := range values {
				t.Go(func(t *hegel.T) {
					<-turns[order[i]]
					defer close(turns[order[i]+1])
					values[i] = gen.SliceOf(gen.Int[int]()).Draw(t)
				})
			}
			close(turns[0])
			own := gen.Int[int]().Draw(t)
			t.Cleanup(func() { cases = append(cases, fmt.Sprint(own, values)) })
		})
		return cases
	}
	forward := draws([]int{0, 1, 2})
	hegel.Equal(t, draws([]int{2, 1, 0}), forward)
	slices.Sort(forward)
	if len(slices.Compact(forward)) < 50 {
		t.Errorf("the cases hardly differ: %q", forward)
	}
}

func TestGoroutinesThatTalkToTheBodyShrinkWithoutHanging(t *testing.T) {
	large := func(t *hegel.T, n int) {
		if n >= 50 {
			t.Fatal("got", n)
		}
	}
	send := func(t *hegel.T, numbers chan<- int) {
		for range 5 {
			select {
			case numbers <- gen.Range(0, 99).Draw(t):
			case <-t.Context().Done():
			}
		}
		close(numbers) // This is not deferred, so a draw that unwound would leave the other side waiting.
	}
	for name, property := range map[string]func(*hegel.T){
		"the goroutine sends": func(t *hegel.T) {
			numbers := make(chan int)
			t.Go(func(t *hegel.T) { send(t, numbers) })
			for n := range numbers {
				large(t, n)
			}
		},
		"the body sends": func(t *hegel.T) {
			numbers := make(chan int)
			t.Go(func(t *hegel.T) {
				for n := range numbers {
					large(t, n)
				}
			})
			send(t, numbers)
		},
	} {
		t.Run(name, func(t *testing.T) {
			const limit = 20 * time.Second
			began := time.Now()
			hegel.Equal(t, mustFail(t, property, hegel.CaseTimeout(limit), hegel.ReportMultipleFailures(true)).Message, "got 50")
			if time.Since(began) >= limit {
				t.Error("some execution hung until its timeout")
			}
		})
	}
}

func TestGoPanicFailsTheCaseAndReplays(t *testing.T) {
	property := func(t *hegel.T) {
		t.Go(func(t *hegel.T) {
			t.Go(func(t *hegel.T) {
				if n := gen.Range(0, 99).Draw(t); n >= 7 {
					panic(n)
				}
			})
		})
	}
	found := mustFail(t, property)
	wantText(t, found, "goroutine 2:", "n := 7 ")
	hegel.Equal(t, mustFail(t, property, keptOption(t, found.Error()), explicitOnly).Panic, any(7))
}
