package hegel_test

import (
	"fmt"
	"testing"
)

func TestStepsPoolsAndClonesLeaveMemoryFlat(t *testing.T) {
	result := machinesFixture(t).Run(t, "TestMemoryIsFlat", fmt.Sprint("CASES=", unlessShort(100_000, 5000)))
	if !result.Passed {
		t.Error(result.Output)
	}
}
