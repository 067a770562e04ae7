package hegel_test

import (
	"maps"
	"runtime"
	"strconv"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestEveryCaseRuns(t *testing.T) {
	calls := 0
	for name, body := range map[string]func(*hegel.T){
		"no draw": func(*hegel.T) {},
		"early return": func(t *hegel.T) {
			if calls++; calls%2 == 0 {
				digit.Draw(t)
			}
		},
		"regexp that rejects itself": func(t *hegel.T) { gen.Regexp(`\bx\b`).Draw(t) },
		"half rejected":              func(t *hegel.T) { t.Assume(digit.Draw(t) < 5) },
		"half skipped": func(t *hegel.T) {
			if digit.Draw(t) < 5 {
				t.SkipNow()
			}
		},
		"nearly all rejected": func(t *hegel.T) { t.Assume(digit.Draw(t) == 3 && digit.Draw(t) < 3) },
	} {
		t.Run(name, func(t *testing.T) {
			passed := 0
			mustPass(t, func(t *hegel.T) { body(t); passed++ }, hegel.Cases(200), hegel.SuppressHealthChecks(hegel.FilterTooMuch))
			hegel.Equal(t, passed, 200)
		})
	}
}

func TestRunThatFallsShortOfItsCasesFails(t *testing.T) {
	calls := 0
	err := seeded(func(t *hegel.T) {
		calls++
		t.Assume(calls <= 20)
	})
	wantText(t, err, "checked too little", "by Assume at verdict_test.go")
}

func TestRejectingEverythingFails(t *testing.T) {
	line := thisLine() + 3
	property := func(t *hegel.T) {
		t.Assume(digit.Draw(t) != 9)
		t.Assume(false)
	}
	for _, option := range []hegel.Option{{}, hegel.SuppressHealthChecks(hegel.FilterTooMuch), hegel.Workers(3), hegel.Cases(1)} {
		wantText(t, seeded(property, option), "checked nothing", "by Assume at verdict_test.go:"+strconv.Itoa(line), "gen.Custom")
	}
	wantText(t, seeded(func(t *hegel.T) { t.Skip(digit.Draw(t)) }), "checked nothing", "by Skip at verdict_test.go")
	wantText(t, seeded(func(t *hegel.T) { t.Skip("no", "way") }), "checked nothing: every case was skipped: no way")
	wantText(t, seeded(func(*hegel.T) {}, hegel.Phases(hegel.PhaseShrink)), "checked nothing: no case ran")
	wantText(t, seeded(func(t *hegel.T) {
		if gen.Just(false).Draw(t) {
			return
		}
		t.SkipNow()
	}, hegel.Example(true)), "checked nothing")
}

func TestFailureCountsWhereverItHappens(t *testing.T) {
	swallow := func(f func()) {
		defer func() { _ = recover() }()
		f()
	}
	for name, fail := range map[string]func(*hegel.T){
		"generator":            func(t *hegel.T) { gen.Custom(func(t *hegel.T) int { t.Errorf("bad"); return 0 }).Draw(t) },
		"filtered generator":   func(t *hegel.T) { gen.Filter(digit, func(int) bool { t.Errorf("bad"); return false }).Draw(t) },
		"cleanup":              func(t *hegel.T) { t.Cleanup(func() { t.Errorf("bad") }) },
		"rejected cleanup":     func(t *hegel.T) { t.Cleanup(func() { t.Errorf("bad") }); t.Assume(false) },
		"goroutine":            func(t *hegel.T) { onGoroutine(func() { t.Errorf("bad") }) },
		"fatal in a goroutine": func(t *hegel.T) { onGoroutine(func() { t.Fatalf("bad"); panic("went on") }) },
		"before a rejection":   func(t *hegel.T) { t.Error("bad"); t.Assume(false) },
		"before a skip":        func(t *hegel.T) { t.Error("bad"); t.SkipNow() },
		"recovered":            func(t *hegel.T) { swallow(func() { t.Fatal("bad") }) },
		"recovered twice":      func(t *hegel.T) { swallow(func() { t.Fatal("bad") }); swallow(func() { digit.Draw(t) }) },
		"first of two":         func(t *hegel.T) { t.Error("bad"); panic("worse") },
	} {
		t.Run(name, func(t *testing.T) {
			f := mustFail(t, func(t *hegel.T) {
				if thousand.Draw(t) > 41 {
					fail(t)
				}
			})
			hegel.Equal(t, f.Message, "bad")
			hegel.Equal(t, f.Draws[0].Value, 42)
		})
	}
	t.Run("recovered rejection", func(t *testing.T) {
		wantText(t, seeded(func(t *hegel.T) { swallow(func() { t.Assume(false) }) }), "checked nothing")
	})
	t.Run("recovered misuse", func(t *testing.T) {
		wantText(t, seeded(func(t *hegel.T) { swallow(func() { t.Chance(2) }) }), "usage error")
	})
}

func TestErrorInAnyPlaceFailsItsOwnCase(t *testing.T) {
	all := maps.Clone(places)
	all["goroutine"] = func(t *hegel.T, f func(*hegel.T)) { onGoroutine(func() { f(t) }) }
	all["rejected step"] = func(t *hegel.T, f func(*hegel.T)) {
		places["step"](t, func(t *hegel.T) { f(t); t.Assume(!t.Failed()) })
	}
	for name, within := range all {
		t.Run(name, func(t *testing.T) {
			failure := mustFail(t, func(t *hegel.T) {
				n := gen.Range(0, 100).Draw(t)
				within(t, func(t *hegel.T) {
					if n >= 10 {
						t.Errorf("n is %d", n)
					}
				})
			})
			wantText(t, failure, "n := 10 ", ": n is 10\n")
		})
	}
}

func TestExitingTheGoroutineFails(t *testing.T) {
	wantText(t, seeded(func(t *hegel.T) { t.Go(func(*hegel.T) { runtime.Goexit() }) }), "goroutine exited")
}

func TestSkippingTheOuterTestSkipsIt(t *testing.T) {
	process := testenv.Build(t, "process")
	wantPassed(t, process.Run(t, "TestOuterSkip", "-test.v"), "--- SKIP")
	wantPassed(t, process.Run(t, "TestOuterSkip", "-test.v", "HEGEL_CASE_TIMEOUT=1m"), "--- SKIP")
}

func TestCaseThatDrawsTooMuchFails(t *testing.T) {
	wantRunError(t, func(t *hegel.T) {
		for range 1<<19 + 10 {
			t.Chance(0.5)
		}
	}, "LargeInitialCase", "Lower a MinLen")
}
