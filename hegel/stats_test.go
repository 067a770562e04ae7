package hegel_test

import (
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestStatisticsTableIsPrintedOnlyOnRequest(t *testing.T) {
	fixture := machinesFixture(t)
	wantGolden(t, "machines/table", fixture.Run(t, "TestTable", "-test.v").Output)
	hegel.Equal(t, fixture.Run(t, "TestTable").Output, "PASS\n")
	wantText(t, fixture.Run(t, "TestTable", "HEGEL_STATISTICS=1").Output, "NEVER RAN")
}

func TestCoverFailsAClassThatNeverOccurs(t *testing.T) {
	wantRunError(t, func(t *hegel.T) { t.Cover("negative", gen.Range(0, 9).Draw(t) < 0, 0.05) },
		`Cover "negative" was hit by 0% of the cases (0 of `, "needs 5%")
	wantRunError(t, func(t *hegel.T) { t.Cover("negative", gen.Range(0, 9).Draw(t) < 0, 0) }, "needs one case")
}

func TestCoverFailsAClassThatIsTooRare(t *testing.T) {
	wantRunError(t, func(t *hegel.T) { t.Cover("rare", t.Chance(0.05), 0.5) }, `Cover "rare"`, "needs 50%")
}

func TestCoverNeverFailsACommonClassByChance(t *testing.T) {
	for seed := range uint64(unlessShort(200, 30)) {
		mustPass(t, func(t *hegel.T) { t.Cover("heads", t.Chance(0.5), 0.05) }, hegel.Seed(seed), hegel.Cases(1+int(seed%10)))
	}
}

func TestCoverAndEventsCountOnlyCasesThatPass(t *testing.T) {
	wantRunError(t, func(t *hegel.T) {
		rejected := t.Chance(0.3)
		t.Cover("rejected", rejected, 0.05)
		t.Assume(!rejected)
	}, "hit by 0%")

	var table strings.Builder
	mustPass(t, func(t *hegel.T) {
		rejected := t.Chance(0.3)
		t.Event(map[bool]string{true: "in a rejected case", false: "in a case that passed"}[rejected])
		t.Assume(!rejected)
	}, hegel.Statistics(true), hegel.Output(&table))
	wantText(t, &table, "in a case that passed")
	wantNoText(t, &table, "in a rejected case")
}

func TestEventsFromGoroutinesAndRulesCountOnceForACase(t *testing.T) {
	var table strings.Builder
	mustPass(t, func(t *hegel.T) {
		t.Go(func(t *hegel.T) { t.Event("twice"); t.Event("twice"); t.Observe("size", 3) })
		t.Steps(hegel.Concurrent(2), hegel.MaxSteps(2), hegel.Rule("r", func(t *hegel.T) { t.Event("twice"); t.Event("in a rule") }))
	}, hegel.Cases(10), hegel.Statistics(true), hegel.Output(&table))
	for _, row := range []string{"twice 10 100%", "in a rule", "size 10 times: min 3, mean 3, max 3"} {
		wantText(t, strings.Join(strings.Fields(table.String()), " "), row)
	}
}
