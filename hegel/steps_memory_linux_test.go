package hegel_test

import (
	"fmt"
	"testing"
)

func TestStepsPoolsAndClonesLeaveMemoryFlat(t *testing.T) {
	result := machineFixture(t).Run(t, "TestMemoryIsFlat", fmt.Sprint("CASES=", machineCount(100_000, 5000)))
	if !result.Passed {
		t.Error(result.Output)
	}
}
