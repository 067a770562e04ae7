package linear_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/linear"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func run(property func(*hegel.T), options ...hegel.Option) error {
	return hegel.Run(property, append(options, hegel.Seed(1), hegel.Cases(10))...)
}

func mustPass(t *testing.T, property func(*hegel.T)) {
	t.Helper()
	if err := run(property); err != nil {
		t.Error(err)
	}
}

// wantText checks that got holds each part, whatever the indentation of its lines.
func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := regexp.MustCompile(`\n +`).ReplaceAllString(fmt.Sprint(got), "\n")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%v", part, got)
		}
	}
}

// A register is the history of one integer. Each test says what its calls return.
type register = *linear.History[int]

func get(t *hegel.T, h register, result int) int {
	return linear.Do(t, h, "Get()", func() int { return result }, func(state int) (int, int) { return state, state })
}

func set(t *hegel.T, h register, value int, during func()) {
	linear.Do(t, h, fmt.Sprintf("Set(%d)", value), func() bool { during(); return true }, func(int) (int, bool) { return value, true })
}

// readsDuringASet has calls of Get return the given results while another goroutine is in Set(1).
func readsDuringASet(results ...int) func(*hegel.T) {
	return func(t *hegel.T) {
		h, began, read := linear.New(t, 0), make(chan struct{}), make(chan struct{})
		t.Go(func(t *hegel.T) { set(t, h, 1, func() { close(began); <-read }) })
		<-began
		for _, result := range results {
			hegel.Equal(t, get(t, h, result), result)
		}
		close(read)
	}
}

func TestACallTakesEffectAtAnyOneInstant(t *testing.T) {
	for _, results := range [][]int{{}, {0, 0}, {0, 1}, {1, 1}} {
		mustPass(t, readsDuringASet(results...))
	}
	wantText(t, run(readsDuringASet(1, 0)), "linear_test.go:", "the history is not linearizable",
		"[---------]  Set(1) = true\n2. ", "  [-]        Get() = 1\n3. ", "      [-]    Get() = 0\n",
		"call 3 returned 0, but after the longest order that fits (1, 2) the model is in the state 1 and returns 1")
}

func TestCallsThatDoNotOverlapKeepTheirOrder(t *testing.T) {
	wantText(t, run(func(t *hegel.T) {
		h := linear.New(t, 0)
		get(t, h, 1)
		set(t, h, 1, func() {})
	}), "call 1 returned 1, but at the start the model is in the state 0 and returns 0")
}

func TestACallThatDoesNotReturnMayHaveTakenEffect(t *testing.T) {
	readsAfterAPanic := func(result int) func(*hegel.T) {
		return func(t *hegel.T) {
			h := linear.New(t, 0)
			func() {
				defer func() { _ = recover() }()
				set(t, h, 1, func() { panic("interrupted") })
			}()
			get(t, h, result)
		}
	}
	mustPass(t, readsAfterAPanic(0))
	mustPass(t, readsAfterAPanic(1))
	wantText(t, run(readsAfterAPanic(2)), "Set(1), which did not return", "call 2 returned 2")
}

func TestStatesAndResultsMayBeNilInterfaces(t *testing.T) {
	swaps := func(results ...error) func(*hegel.T) {
		return func(t *hegel.T) {
			h := linear.New[error](t, nil)
			for i, next := range []error{io.EOF, nil, nil} {
				_ = linear.Do(t, h, "Swap", func() error { return results[i] }, func(state error) (error, error) { return next, state })
			}
		}
	}
	mustPass(t, swaps(nil, io.EOF, nil))
	wantText(t, run(swaps(nil, io.EOF, io.EOF)), "call 3 returned", "in the state nil and returns nil")
}

func TestTheStateMayBeAMap(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		var m sync.Map
		h := linear.New(t, map[int]bool{})
		t.Steps(hegel.Concurrent(3), hegel.MaxSteps(3), hegel.Rule("add", func(t *hegel.T) {
			key := gen.Range(0, 5).Draw(t)
			linear.Do(t, h, fmt.Sprintf("Add(%d)", key),
				func() bool { _, loaded := m.LoadOrStore(key, true); return loaded },
				func(state map[int]bool) (map[int]bool, bool) {
					next := maps.Clone(state)
					next[key] = true
					return next, state[key]
				})
		}))
	})
}

func TestAModelThatPanicsFailsTheCase(t *testing.T) {
	panicsEvery := func(n int) func(*hegel.T) {
		return func(t *hegel.T) {
			calls := 0
			linear.Do(t, linear.New(t, 0), "Get()", func() int { return 0 }, func(int) (int, int) {
				if calls++; (calls-1)%n == 0 {
					panic("the model is broken")
				}
				return 0, 0
			})
		}
	}
	wantText(t, run(panicsEvery(1)), "the model is broken")
	wantText(t, run(panicsEvery(2)), "a model of this history panicked, but not again")
}

func TestAFailedCaseIsNotChecked(t *testing.T) {
	checked := false
	wantText(t, run(func(t *hegel.T) {
		linear.Do(t, linear.New(t, 0), "Get()", func() int { return 1 }, func(int) (int, int) { checked = true; return 0, 0 })
		t.Fatal("the first failure")
	}), "the first failure")
	if checked {
		t.Error("the model was called")
	}
}

func TestACheckThatTimesOutNeitherPassesNorFails(t *testing.T) {
	defer func(limit time.Duration) { *linear.CheckTime = limit }(*linear.CheckTime)
	*linear.CheckTime = -time.Second
	wrongInFirst := func(n int) func(*hegel.T) {
		return func(t *hegel.T) {
			h := linear.New(t, 0)
			gen.Int[int]().Draw(t)
			if n--; n >= 0 {
				get(t, h, 1)
			}
		}
	}
	var output strings.Builder
	if err := run(wrongInFirst(1), hegel.Output(&output), hegel.Statistics(true)); err != nil {
		t.Error(err)
	}
	wantText(t, &output, "10 cases passed", "1 more neither passed nor failed")
	wantText(t, run(wrongInFirst(1000)), "checked too little", "its history of 1 call", "could not be checked")
}

func TestALongHistoryIsShownAroundItsWrongResult(t *testing.T) {
	wantText(t, run(func(t *hegel.T) {
		h := linear.New(t, 0)
		for i := 1; i <= 100; i++ {
			get(t, h, map[int]int{50: 7}[i])
		}
	}), "... 34 earlier calls\n35. ", "Get() = 7\n51. ", "... 46 later calls", "call 50 returned 7", "(..., 40, 41, 42, 43, 44, 45, 46, 47, 48, 49)")
}

func TestMisuseIsExplained(t *testing.T) {
	var earlier register
	for want, property := range map[string]func(*hegel.T){
		"one of them is nil": func(t *hegel.T) { get(t, nil, 0) },
		"belongs to another case": func(t *hegel.T) {
			gen.Int[int]().Draw(t)
			if earlier == nil {
				earlier = linear.New(t, 0)
			}
			get(t, earlier, 0)
		},
		"after its history had been checked": func(t *hegel.T) {
			var h register
			t.Cleanup(func() { get(t, h, 0) })
			h = linear.New(t, 0)
		},
	} {
		if err, ok := errors.AsType[*hegel.UsageError](run(property)); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}

func TestTheTimelinePageIsAnArtifact(t *testing.T) {
	f := testenv.Build(t, "interleave")
	wantText(t, f.Run(t, "TestWrongResult", "HEGEL_SEED=1").Output, "rerun with -artifacts to keep a timeline page")
	output := f.Run(t, "TestWrongResult", "HEGEL_SEED=1", "-test.artifacts", "-test.outputdir="+t.TempDir()).Output
	match := regexp.MustCompile(`timeline page: (.*\.html)`).FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("no page is named in:\n%s", output)
	}
	if page, err := os.ReadFile(match[1]); !strings.Contains(string(page), "Get() = 1") {
		t.Errorf("the page does not show the call of the smallest case: %v", err)
	}
}

func TestDoHidesNoRaceBetweenCalls(t *testing.T) {
	if !race.Enabled {
		t.Skip("this needs -race")
	}
	wantText(t, testenv.Build(t, "interleave").Run(t, "TestRaceBetweenCalls").Output, "DATA RACE", "TestRaceBetweenCalls.func", "--- FAIL")
}
