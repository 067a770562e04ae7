package hegel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/search"
)

// goingOn has the options that make a run go on after a failure.
var goingOn = map[string]hegel.Option{
	"ReportMultipleFailures": hegel.ReportMultipleFailures(true),
	"StopOnFirstFailure":     hegel.StopOnFirstFailure(false),
}

// failsAtBothEnds has one bug for 0 and, while second is true, another for numbers above 500.
func failsAtBothEnds(second func() bool) func(*hegel.T) {
	return func(t *hegel.T) {
		n, armed := thousand.Draw(t), second()
		if n == 0 {
			t.Fatal("the low bug")
		}
		if armed && n > 500 {
			t.Fatal("the high bug")
		}
	}
}

func TestSearchGoesOnPastTheBatchThatFailed(t *testing.T) {
	for name, option := range goingOn {
		t.Run(name, func(t *testing.T) {
			calls := 0
			property := failsAtBothEnds(func() bool { calls++; return calls > search.BatchSize })
			wantText(t, seeded(property, option, hegel.Cases(search.BatchSize+500)), "the low bug", "the high bug")
		})
	}
}

func TestSearchGoesOnPastAKnownFailure(t *testing.T) {
	for name, option := range goingOn {
		t.Run(name, func(t *testing.T) {
			one, both := failsAtBothEnds(func() bool { return false }), failsAtBothEnds(func() bool { return true })
			stored := []hegel.Option{hegel.Name("known"), hegel.Database(t.TempDir())}
			token := mustFail(t, one, stored...).Token
			wantNoText(t, mustFail(t, both, stored...), "the high bug")

			wantText(t, seeded(both, append(stored, option)...), "a saved failure still fails", "the low bug", "the high bug")
			wantText(t, seeded(both, option, hegel.Replay(token)), "the Replay at", "the low bug", "the high bug")
			wantText(t, seeded(both, option, hegel.Example(0)), "the Example at", "the low bug", "the high bug")
			wantText(t, seeded(both, option, hegel.Example(0), hegel.Example(501), explicitOnly), "the low bug", "the high bug")
		})
	}
}

func TestEachOfSeveralFailuresIsSavedOnce(t *testing.T) {
	dir, property := t.TempDir(), failsAtBothEnds(func() bool { return true })
	options := []hegel.Option{hegel.Name("both"), hegel.Database(dir), hegel.ReportMultipleFailures(true)}
	for _, saved := range []int{0, 2, 2} {
		report := fmt.Sprint(seeded(property, options...))
		wantText(t, report, "bug 2 of 2")
		hegel.Equal(t, strings.Count(report, "a saved failure still fails"), saved)
		hegel.Equal(t, len(savedFiles(t, dir)), 2)
	}
}

// shrinksToAnotherBug returns a property whose first failure is above 500. From then on, numbers
// above 10 fail at another line, so shrinking ends there.
func shrinksToAnotherBug() func(*hegel.T) {
	found := false
	return func(t *hegel.T) {
		n := thousand.Draw(t)
		if n > 500 {
			found = true
			t.Fatal("the high bug")
		}
		if found && n > 10 {
			t.Fatal("the low bug")
		}
	}
}

func TestFirstBugIsNamedIfShrinkingEndsAtAnother(t *testing.T) {
	for name, option := range map[string]hegel.Option{"default": {}, "whole search": hegel.StopOnFirstFailure(false)} {
		t.Run(name, func(t *testing.T) {
			f := mustFail(t, shrinksToAnotherBug(), option)
			wantDraws(t, f, 11)
			hegel.Equal(t, allMatches(f.Error(), `failed on another input(.*)`), []string{", which was found first: the high bug"})
		})
	}
}

func TestFirstBugStaysSavedIfShrinkingEndsAtAnother(t *testing.T) {
	stored := []hegel.Option{hegel.Name("two bugs"), hegel.Database(t.TempDir())}
	wantDraws(t, mustFail(t, shrinksToAnotherBug(), stored...), 11)
	wantDraws(t, mustFail(t, failsAbove(500), append(stored, hegel.Phases(hegel.PhaseReuse, hegel.PhaseShrink))...), 501)
}

func TestBugThatShrinkingFindsGetsItsOwnReportOnRequest(t *testing.T) {
	err := seeded(shrinksToAnotherBug(), hegel.ReportMultipleFailures(true), hegel.StopOnFirstFailure(true))
	wantText(t, err, "bug 1 of 2", "n := 501 ", "the high bug", "bug 2 of 2", "n := 11 ", "the low bug")
}
