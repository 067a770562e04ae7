package hegel_test

import (
	"testing"
)

func TestStepsPoolsAndClonesLeaveMemoryFlat(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulator or the race detector grows by itself")
	}
	wantPassed(t, machinesFixture(t).Run(t, "TestMemoryIsFlat"))
}
