package hegel_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

// A recorder is a test whose failures and logs are kept instead of counted.
type recorder struct {
	testing.TB
	text strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.text, format+"\n", args...) }
func (r *recorder) Log(args ...any)                   { fmt.Fprintln(&r.text, args...) }

// recorded returns what hegel.Test tells t.
func recorded(t testing.TB, property func(*hegel.T), options ...hegel.Option) string {
	r := &recorder{TB: t}
	hegel.Test(r, property, append([]hegel.Option{hegel.Seed(1)}, options...)...)
	return r.text.String()
}

func TestParallelTestsKeepTheirOwnCounts(t *testing.T) {
	for _, want := range []int{7, 300} {
		t.Run(strconv.Itoa(want), func(t *testing.T) {
			t.Parallel()
			got := 0
			hegel.Test(t, func(t *hegel.T) { got++; digit.Draw(t) }, hegel.Cases(want))
			hegel.Equal(t, got, want)
		})
	}
}

func TestCleanupsEndEveryCase(t *testing.T) {
	for name, end := range map[string]func(*hegel.T){
		"pass":              func(*hegel.T) {},
		"rejection":         func(t *hegel.T) { t.Assume(digit.Draw(t) > 4) },
		"failure":           func(t *hegel.T) { t.FailNow() },
		"panic":             func(*hegel.T) { panic("body") },
		"misuse":            func(t *hegel.T) { t.Chance(2) },
		"panicking cleanup": func(t *hegel.T) { t.Cleanup(func() { panic("cleanup") }) },
		"fatal cleanup":     func(t *hegel.T) { t.Cleanup(t.FailNow) },
	} {
		t.Run(name, func(t *testing.T) {
			var events strings.Builder
			cases := 0
			err := seeded(func(t *hegel.T) {
				cases++
				ctx := t.Context()
				fmt.Fprint(&events, "body ", ctx.Err(), ", ")
				t.Cleanup(func() { events.WriteString("first; ") })
				t.Cleanup(func() {
					fmt.Fprint(&events, "second ", ctx.Err(), ", ")
					t.Cleanup(func() { events.WriteString("nested, ") })
				})
				end(t)
			})
			hegel.Equal(t, events.String(), strings.Repeat("body <nil>, second context canceled, nested, first; ", cases))
			hegel.Equal(t, err == nil, name == "pass" || name == "rejection")
		})
	}
}

func TestContextAskedForInACleanupIsCancelled(t *testing.T) {
	mustPass(t, func(t *hegel.T) {
		t.Cleanup(func() { hegel.Equal(t, t.Context().Err(), context.Canceled) })
	})
}

func TestFoldersAndEnvironmentEndWithTheCase(t *testing.T) {
	t.Setenv("PUREHEGEL_SET", "outer")
	home, err := os.Getwd()
	check(t, err)
	var dirs []string
	pristine := func(tb testing.TB) {
		_, leaked := os.LookupEnv("PUREHEGEL_UNSET")
		here, err := os.Getwd()
		hegel.Equal(tb, []any{os.Getenv("PUREHEGEL_SET"), leaked, here, err}, []any{"outer", false, home, nil})
		for _, dir := range dirs {
			if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
				tb.Errorf("%s is still there", dir)
			}
		}
	}
	hegel.Test(t, func(t *hegel.T) {
		pristine(t)
		dir := t.TempDir()
		dirs = append(dirs, dir, t.ArtifactDir())
		hegel.Equal(t, t.ArtifactDir(), dirs[len(dirs)-1])
		t.Setenv("PUREHEGEL_SET", "inner")
		t.Setenv("PUREHEGEL_UNSET", "inner")
		t.Chdir(dir)
		entries, err := os.ReadDir(".")
		hegel.Equal(t, []any{len(entries), err, os.Getenv("PUREHEGEL_SET")}, []any{0, nil, "inner"})
		writeFile(t, ".", "litter", "")
	}, hegel.Cases(5))
	pristine(t)
}

func TestReportedCaseKeepsItsArtifacts(t *testing.T) {
	wantText(t, recorded(t, func(t *hegel.T) {
		writeFile(t, t.ArtifactDir(), "evidence", "")
		t.Fail()
	}), "failed")
	_, err := os.Stat(filepath.Join(t.ArtifactDir(), "evidence"))
	check(t, err)
}

func TestChangingTheProcessNeedsASerialRun(t *testing.T) {
	for name, change := range map[string]func(*hegel.T){
		"Setenv": func(t *hegel.T) { t.Setenv("PUREHEGEL_UNSET", "x") },
		"Chdir":  func(t *hegel.T) { t.Chdir("..") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantText(t, recorded(t, change), "usage error at t_test.go", name, "in a parallel test")
			wantText(t, only[*hegel.UsageError](t, seeded(change, hegel.Workers(2))), name, "several Workers")
		})
	}
}

func TestHelpersWorkInBodiesGeneratorsAndRules(t *testing.T) {
	var dir string
	store := func(tb testing.TB, n int) int {
		tb.Helper()
		dir = tb.TempDir()
		writeFile(tb, dir, "n", strconv.Itoa(n))
		if n > 6 {
			tb.Fatalf("cannot store %d", n)
		}
		return n
	}
	first := thisLine() + 2
	for i, property := range []func(*hegel.T){
		func(t *hegel.T) { store(t, digit.Draw(t)) },
		func(t *hegel.T) { gen.Custom(func(t *hegel.T) int { return store(t, digit.Draw(t)) }).Draw(t) },
		machineOf(hegel.MaxSteps(2), hegel.Rule("store", func(t *hegel.T) { store(t, digit.Draw(t)) })),
	} {
		f := mustFail(t, property)
		hegel.Equal(t, []any{f.Message, f.Line}, []any{"cannot store 7", first + i})
		if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%s outlived its case", dir)
		}
	}
}

func TestCaseKnowsItsNameAndState(t *testing.T) {
	hegel.Test(t, func(ht *hegel.T) { hegel.Equal(ht, ht.Name(), t.Name()) })
	var got []any
	observe := func(t *hegel.T) { got = []any{t.Name(), t.Failed(), t.Skipped()} }
	mustPass(t, observe, hegel.Name("passes"))
	hegel.Equal(t, got, []any{"passes", false, false})
	wantText(t, seeded(func(t *hegel.T) { defer observe(t); t.FailNow() }, hegel.Name("fails")), "failed")
	hegel.Equal(t, got, []any{"fails", true, false})
	wantText(t, seeded(func(t *hegel.T) { defer observe(t); t.SkipNow() }, hegel.Name("skips")), "skipped")
	hegel.Equal(t, got, []any{"skips", false, true})
}

func TestGoroutinesLogAndFailTogether(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		n := digit.Draw(t)
		var wg sync.WaitGroup
		for i := range 8 {
			wg.Go(func() {
				t.Logf("log %d", i)
				if n > 2 {
					t.Errorf("error %d", i)
				}
			})
		}
		wg.Wait()
	})
	wantDraws(t, f, 3)
	for i := range 8 {
		wantText(t, f, fmt.Sprint("log ", i), fmt.Sprint("error ", i))
	}
}

func TestCaseUsedAfterItsEndTouchesNoOther(t *testing.T) {
	cleaned := false
	for name, use := range map[string]func(*hegel.T){
		"draw":    func(t *hegel.T) { digit.Draw(t) },
		"error":   func(t *hegel.T) { t.Error("late") },
		"fatal":   func(t *hegel.T) { t.Fatal("late") },
		"assume":  func(t *hegel.T) { t.Assume(false) },
		"cleanup": func(t *hegel.T) { t.Cleanup(func() { cleaned = true }) },
	} {
		for where, call := range map[string]func(func()){
			"in a later case": func(f func()) { f() },
			"on a goroutine":  onGoroutine,
		} {
			t.Run(name+" "+where, func(t *testing.T) {
				var earlier *hegel.T
				err := seeded(func(t *hegel.T) {
					if earlier != nil {
						call(func() { earlier.Log("harmless"); use(earlier) })
					}
					earlier = t
				})
				wantText(t, only[*hegel.UsageError](t, err), "t_test.go", "after its case had ended")
			})
		}
	}
	hegel.Equal(t, cleaned, true)
}

// Cases are allocated several at a time, so one that is running keeps some earlier ones alive.
func TestEndedCasesLetGoOfTheirValues(t *testing.T) {
	type large = [1024]byte
	for name, hold := range map[string]func(*hegel.T, *large){
		"a cleanup":             func(t *hegel.T, v *large) { t.Cleanup(func() { v[0]++ }) },
		"a draw of a goroutine": func(t *hegel.T, v *large) { t.Go(func(t *hegel.T) { gen.Just(v).Draw(t) }) },
	} {
		var made []weak.Pointer[large]
		mustPass(t, func(t *hegel.T) {
			if len(made) == 15 {
				runtime.GC()
				// The journal of the case before is overwritten only as this one goes on.
				if i := slices.IndexFunc(made[:14], func(p weak.Pointer[large]) bool { return p.Value() != nil }); i >= 0 {
					t.Fatalf("%s of case %d still holds its value", name, i)
				}
			}
			v := new(large)
			made = append(made, weak.Make(v))
			hold(t, v)
		}, hegel.Cases(16))
	}
}

func TestGoroutinesThatKeepDrawingAreStopped(t *testing.T) {
	var stragglers sync.WaitGroup
	err := seeded(func(t *hegel.T) {
		stragglers.Go(func() {
			for {
				t.Log(gen.SliceOf(gen.String()).Draw(t))
			}
		})
		t.Assume(false)
	})
	stragglers.Wait()
	wantText(t, err, "checked nothing")
}

func TestFailureAfterThePropertyIsNotLost(t *testing.T) {
	process := testenv.Build(t, "process")
	for _, after := range []string{"AFTER=property", "AFTER=test"} {
		wantFailed(t, process.Run(t, "TestStraggler", after), "failed with too late after its case had ended")
	}
	var kept *hegel.T
	mustPass(t, func(t *hegel.T) { kept = t })
	defer func() { wantText(t, recover(), "after its case had ended") }()
	digit.Draw(kept)
}

func TestVetChecksFormats(t *testing.T) {
	vet := exec.Command("go", "vet", "-printf", "-tags=misprint", ".")
	vet.Dir = filepath.Join(testenv.Root(), "testdata", "fixtures", "reports")
	output := wantFailed(t, testenv.Collect(t, vet))
	for _, method := range []string{"Log", "Error", "Fatal", "Skip"} {
		wantText(t, output, fmt.Sprintf("hegel.T).%sf format %%d", method))
		wantText(t, output, fmt.Sprintf("hegel.T).%s call has possible", method))
	}
}
