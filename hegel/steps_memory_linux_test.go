package hegel_test

import (
	"testing"
)

func TestStepsPoolsAndClonesLeaveMemoryFlat(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulator or the race detector grows by itself")
	}
	result := machinesFixture(t).Run(t, "TestMemoryIsFlat", "CASES=100000")
	if !result.Passed {
		t.Error(result.Output)
	}
}
