package hegel_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestAntithesisGetsTheVerdictAndItsPlace(t *testing.T) {
	fixture := machinesFixture(t)
	source := strings.Split(readFile(t, filepath.Join(fixture.Dir, "steps_test.go")), "\n")
	for _, fixed := range []string{"", "1"} {
		dir := t.TempDir()
		result := fixture.Run(t, "TestHistory", "ANTITHESIS_OUTPUT_DIR="+dir, "HEGEL_SEED=1", "FIXED="+fixed)
		var verdicts []bool
		for line := range strings.Lines(readFile(t, filepath.Join(dir, "sdk.jsonl"))) {
			var record struct {
				Assert struct {
					Hit, Condition bool
					Location       struct {
						File, Class, Function string
						Line                  int `json:"begin_line"`
					}
				} `json:"antithesis_assert"`
			}
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				t.Fatal(err)
			}
			if !record.Assert.Hit {
				continue
			}
			verdicts = append(verdicts, record.Assert.Condition)
			at := record.Assert.Location
			hegel.Equal(t, []string{filepath.Base(at.File), filepath.Base(at.Class), at.Function}, []string{"steps_test.go", "machines", "TestHistory"})
			wantText(t, source[at.Line-2], "func TestHistory(")
		}
		hegel.Equal(t, verdicts, []bool{fixed != ""})
		hegel.Equal(t, result.Passed, fixed != "")
	}
}

func TestAntithesisFaultsArePausedAndResumed(t *testing.T) {
	dir := t.TempDir()
	control := filepath.Join(dir, "control")
	if err := os.WriteFile(control, []byte("#!/bin/sh\necho \"$1\" >>\"$0.log\"\nexit $STATUS\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	settings := []string{"ANTITHESIS_OUTPUT_DIR=" + dir, "ANTITHESIS_FAULT_CONTROL=" + control}
	wantText(t, machinesReport(t, "TestPausedFaults", settings...), "n := 1 ")
	log := readFile(t, control+".log")
	hegel.Equal(t, log, strings.Repeat("--pause\n--unpause\n", max(1, strings.Count(log, "--pause"))))

	wantText(t, machinesReport(t, "TestPausedFaults", append(settings, "STATUS=1")...), "usage error", "PauseFaults: ")
	wantText(t, machinesReport(t, "TestPausedFaults"), "n := 1 ")
}

func TestAntithesisGetsFailuresThatTheEngineDidNotFind(t *testing.T) {
	for name, check := range map[string]func() error{
		"Example": func() error { return hegel.Run(func(t *hegel.T) { t.Fail() }, hegel.Example()) },
		"Cover":   func() error { return hegel.Run(func(t *hegel.T) { t.Cover("never", false, 0.5) }) },
	} {
		dir := t.TempDir()
		t.Setenv("ANTITHESIS_OUTPUT_DIR", dir)
		err := check()
		lines := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(dir, "sdk.jsonl"))), "\n")
		if last := lines[len(lines)-1]; err == nil || !strings.Contains(last, `"hit":true`) || !strings.Contains(last, `"condition":false`) {
			t.Errorf("%s: the error is %v, and the last record is %s", name, err, last)
		}
	}
}

func TestAntithesisGetsNoVerdictForASkippedTest(t *testing.T) {
	for _, test := range []string{"TestSaved", "TestOuterSkip"} {
		dir := t.TempDir()
		records := writeFile(t, dir, "sdk.jsonl", "")
		wantPassed(t, testenv.Build(t, "process").Run(t, test, "ANTITHESIS_OUTPUT_DIR="+dir, "SKIP=1", "-test.v"), "--- SKIP")
		wantNoText(t, readFile(t, records), `"hit":true`)
	}
}

func TestAntithesisRunOfOneCaseRepeatsItsFailure(t *testing.T) {
	t.Setenv("ANTITHESIS_OUTPUT_DIR", t.TempDir())
	for _, profile := range []string{"base", "workload"} {
		f := mustFail(t, func(t *hegel.T) {
			n := thousand.Draw(t)
			t.Fatal(n)
		}, hegel.Profile(profile), hegel.Cases(1))
		wantText(t, f, "n := "+f.Message+" ", "keep:  hegel.Example("+f.Message+")")
		wantNoText(t, f, "could not be repeated", "flaky")
	}
}
