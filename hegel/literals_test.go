package hegel_test

import (
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestLiteralsOfTheCodeUnderTestTurnUp(t *testing.T) {
	fixture := testenv.Build(t, "literals")
	wantPassed(t, fixture.Run(t, "TestConditions", "HEGEL_SEED=1"), "met: [bytes float inside integer joined neighbour regexp string]")
}

func TestLiteralsCanBeTurnedOffOrMissing(t *testing.T) {
	fixture := testenv.Build(t, "literals")
	wantPassed(t, fixture.Run(t, "TestConditions", "HEGEL_SEED=1", "HEGEL_LITERALS=false"), "met: []")
	fixture.Dir = t.TempDir()
	wantPassed(t, fixture.Run(t, "TestName", "HEGEL_SEED=1"))
}

func TestLiteralsOptionBeatsItsVariable(t *testing.T) {
	fixture := testenv.Build(t, "literals")
	wantPassed(t, fixture.Run(t, "TestConditions", "HEGEL_SEED=1", "OPTION=off", "HEGEL_LITERALS=true"), "met: []")
	wantPassed(t, fixture.Run(t, "TestConditions", "HEGEL_SEED=1", "OPTION=on", "HEGEL_LITERALS=false"), "met: [", "integer", "string]")
}

func TestLiteralsAreNotNeededToRepeatAFailure(t *testing.T) {
	fixture, database := testenv.Build(t, "literals"), "HEGEL_DATABASE="+t.TempDir()
	report := wantFailed(t, fixture.Run(t, "TestName", "HEGEL_SEED=1", database), `"quokka"`)
	for _, stored := range []string{database, replaySetting(t, report)} {
		wantFailed(t, fixture.Run(t, "TestName", "HEGEL_LITERALS=false", stored), `"quokka"`)
	}
}
