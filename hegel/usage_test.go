package hegel_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestUsageErrorsNameTheCallersLine(t *testing.T) {
	first := thisLine() + 2
	for i, misuse := range []func(*hegel.T){
		func(t *hegel.T) { gen.Range(5, 1).Draw(t) },
		func(t *hegel.T) { gen.String().MinLen(-1).Draw(t) },
		func(t *hegel.T) { gen.Bytes().MinLen(math.MaxInt).Draw(t) },
		func(t *hegel.T) { gen.SliceOf(digit).MinLen(math.MaxInt).Draw(t) },
		func(t *hegel.T) { t.Target("score", math.NaN()) },
		func(t *hegel.T) { t.Setenv("", "") },
		func(t *hegel.T) { t.Chdir("no such folder") },
	} {
		dir, calls := t.TempDir(), 0
		err := only[*hegel.UsageError](t, seeded(func(t *hegel.T) { calls++; misuse(t) }, hegel.Name("misuse"), hegel.Database(dir)))
		if filepath.Base(err.File) != "usage_test.go" || err.Line != first+i || calls != 1 {
			t.Errorf("after %d calls: %v\nwant one call, and line %d", calls, err, first+i)
		}
		hegel.Equal(t, savedFiles(t, dir), nil)
	}
}

func TestBadOptionsAreUsageErrors(t *testing.T) {
	first := thisLine() + 2
	for i, option := range []hegel.Option{
		hegel.Cases(0),
		hegel.Workers(0),
		hegel.Workers(1 << 20),
		hegel.Duration(0),
		hegel.CaseTimeout(-1),
		hegel.Name(""),
		hegel.Database(""),
		hegel.Profile(""),
		hegel.Context(nil), //nolint:staticcheck // the mistake under test
		hegel.Replay("1.garbled"),
	} {
		err := only[*hegel.UsageError](t, seeded(func(*hegel.T) { t.Error("a case ran") }, option))
		hegel.Equal(t, err.Line, first+i)
	}
	wantText(t, only[*hegel.UsageError](t, seeded(nil)), "the property is nil")
	wantText(t, only[*hegel.UsageError](t, seeded(func(*hegel.T) {}, hegel.Verbosity(99))), "an option is wrong", "99")
	wantText(t, seeded(func(*hegel.T) {}, hegel.Profile("absent")), "the settings are wrong", "absent")
}

func TestUsageErrorWhileShrinkingKeepsTheFailure(t *testing.T) {
	calls := 0
	err := seeded(func(t *hegel.T) {
		if calls++; calls == 2 {
			t.Chance(2)
		}
		t.Fatal("bad")
	})
	wantText(t, err, "usage error", "bad")
}

func TestUsingTheOuterCaseInAnInnerPropertyFails(t *testing.T) {
	var inner error
	_ = seeded(func(outer *hegel.T) { inner = seeded(func(*hegel.T) { outer.FailNow() }) }, hegel.Cases(1))
	wantText(t, inner, "the *hegel.T of another property")
}

func TestChanceLoopAndStatisticsRefuseBadArguments(t *testing.T) {
	for want, property := range map[string]func(*hegel.T){
		"Chance(1.5)":            func(t *hegel.T) { t.Chance(1.5) },
		"Chance(NaN)":            func(t *hegel.T) { t.Chance(math.NaN()) },
		"Loop(-1, 1)":            func(t *hegel.T) { t.Loop(-1, 1) },
		"Loop(2, 1)":             func(t *hegel.T) { t.Loop(2, 1) },
		"lower min":              func(t *hegel.T) { t.Loop(1e9, 1e9) },
		"so 5% is 0.05":          func(t *hegel.T) { t.Cover("c", true, 5) },
		`Target("score", NaN)`:   func(t *hegel.T) { t.Target("score", math.NaN()) },
		`Observe("length", +Inf`: func(t *hegel.T) { t.Observe("length", math.Inf(1)) },
	} {
		wantUsageError(t, want, property)
	}
}
