//go:build race && !hegel_portable

package hegel_test

import (
	"fmt"
	"testing"
)

// The detector waits a second before a process that had a race exits.
const machinePromptExit = "GORACE=atexit_sleep_ms=0"

func TestConcurrentRaceIsReportedWithItsCase(t *testing.T) {
	for seed := range machineCount(20, 4) {
		report := machineReport(t, "TestRacyRules", machinePromptExit, fmt.Sprint("HEGEL_SEED=", seed))
		machineHas(t, report, "WARNING: DATA RACE", "(*bank).add()", "a race is only reported once",
			"round 1:", "worker 2:", ": deposit", "amount := ")
		if machineLacks(t, report, "usage error"); seed == 0 {
			machineHas(t, machineReport(t, "TestRacyRules", machinePromptExit, "HEGEL_REPLAY="+machineToken(t, report)),
				"WARNING: DATA RACE", "the case in HEGEL_REPLAY failed")
		}
		machineToken(t, report)
	}
}

func TestConcurrentRaceIsReportedThoughRulesHandValuesOver(t *testing.T) {
	for seed := range machineCount(10, 2) {
		machineHas(t, machineReport(t, "TestRacyRulesThatFillAPool", machinePromptExit, fmt.Sprint("HEGEL_SEED=", seed)),
			"WARNING: DATA RACE", "(*bank).add()", "worker 2:", ": deposit", "HEGEL_REPLAY=")
	}
}

func TestConcurrentRulesThatLockHaveNoRace(t *testing.T) {
	result := machineFixture(t).Run(t, "TestRacyRules.*", machinePromptExit, "FIXED=1", "HEGEL_TEST_CASES=10",
		fmt.Sprint("-test.count=", machineCount(20, 4)))
	if !result.Passed {
		t.Error(result.Output)
	}
}

func TestConcurrentRaceIsNotHiddenByTheLibrary(t *testing.T) {
	report := machineReport(t, "TestRaceAround", "-test.v", machinePromptExit+" suppress_equal_stacks=0 suppress_equal_addresses=0")
	if hidden := machineMatches(`--- PASS: (\S+)`, report); hidden != nil {
		t.Errorf("these hide a race: %q", hidden)
	}
	machineHas(t, report, "--- FAIL: TestRaceAround/pool")
	machineLacks(t, report, "usage error")
}

func TestSynctestRaceIsReportedWithItsCase(t *testing.T) {
	report := machineReport(t, "TestRacyRules", machinePromptExit, "HEGEL_SYNCTEST=1")
	machineHas(t, report, "WARNING: DATA RACE", "a race is only reported once", ": deposit", "HEGEL_REPLAY=")
}
