//go:build race && !hegel_portable

package hegel_test

import (
	"fmt"
	"testing"

	"github.com/purehegel/purehegel/hegel"
)

func TestConcurrentRaceIsReportedWithItsCase(t *testing.T) {
	for seed := range unlessShort(20, 4) {
		report := machinesReport(t, "TestRacyRules", promptExit, fmt.Sprint("HEGEL_SEED=", seed))
		wantText(t, report, "WARNING: DATA RACE", "(*bank).add()", "smallest input found", "round 1:", "worker 2:")
		hegel.Equal(t, allMatches(report, `amount := (\d+)`), []string{"1", "1"})
		wantNoText(t, report, "usage error")
		replay := replaySetting(t, report)
		if seed == 0 {
			wantText(t, machinesReport(t, "TestRacyRules", promptExit, replay), "WARNING: DATA RACE", "the case in HEGEL_REPLAY failed")
		}
	}
}

func TestConcurrentRaceIsReportedThoughRulesHandValuesOver(t *testing.T) {
	for seed := range unlessShort(10, 2) {
		report := machinesReport(t, "TestRacyRulesThatFillAPool", promptExit, fmt.Sprint("HEGEL_SEED=", seed))
		wantText(t, report, "WARNING: DATA RACE", "(*bank).add()", "worker 2:", "HEGEL_REPLAY=")
		wantText(t, report, ": deposit")
	}
}

func TestConcurrentRulesThatLockHaveNoRace(t *testing.T) {
	wantPassed(t, machinesFixture(t).Run(t, "TestRacyRules.*", promptExit, "FIXED=1", "HEGEL_TEST_CASES=10",
		fmt.Sprint("-test.count=", unlessShort(20, 4))))
}

func TestConcurrentRaceIsNotHiddenByTheLibrary(t *testing.T) {
	report := machinesReport(t, "TestRaceAround", "-test.v", promptExit+" suppress_equal_stacks=0 suppress_equal_addresses=0")
	if hidden := allMatches(report, `--- PASS: (\S+)`); hidden != nil {
		t.Errorf("these hide a race: %q", hidden)
	}
	wantText(t, report, "--- FAIL: TestRaceAround/pool")
	wantNoText(t, report, "usage error")
}

func TestSynctestRaceIsReportedWithItsCase(t *testing.T) {
	report := machinesReport(t, "TestRacyRules", promptExit, "HEGEL_SYNCTEST=1")
	wantText(t, report, "WARNING: DATA RACE", "smallest input found", ": deposit", "HEGEL_REPLAY=")
}

func TestRaceIsBlamedOnItsOwnCaseAmongWorkers(t *testing.T) {
	for seed := range unlessShort(10, 3) {
		report := machinesReport(t, "TestRacyInput", promptExit, "HEGEL_WORKERS=4", "HEGEL_CHILD_PROCESSES=0", fmt.Sprint("HEGEL_SEED=", seed))
		wantText(t, report, "WARNING: DATA RACE", "a race is only reported once")
		hegel.Equal(t, lastMatch(t, report, `n := (\d+)`), allMatches(report, `racing on (\d+)`)[0])
	}
}

func TestRaceShrinksInAChild(t *testing.T) {
	report := machinesReport(t, "TestRacyInput", promptExit, "HEGEL_SEED=1")
	wantText(t, report, "WARNING: DATA RACE", "smallest input found", "n := 81 ")
	wantText(t, machinesReport(t, "TestRacyInput", promptExit, replaySetting(t, report)), "racing on 81", "WARNING: DATA RACE")
}

// The detector reports each pair of stacks once in a process, so the later runs cannot see the race.
func TestSavedRaceOutlastsARunThatCannotReportItAgain(t *testing.T) {
	database := "HEGEL_DATABASE=" + t.TempDir()
	report := machinesReport(t, "TestRacyInput", promptExit, database, "-test.count=20", "-test.v")
	wantText(t, report, "WARNING: DATA RACE", "kept a saved failure")
	wantNoText(t, machinesReport(t, "TestRacyInput", promptExit, replaySetting(t, report), "-test.count=20"), "is gone")
	wantText(t, machinesReport(t, "TestRacyInput", promptExit, database), "a saved failure still fails")
}
