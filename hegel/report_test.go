package hegel_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestReportsMatchGoldenFiles(t *testing.T) {
	reports := testenv.Build(t, "reports")
	for name, test := range map[string]string{
		"list": "TestList", "panic": "Test(After)?Panic", "values": "TestValues", "names": "TestNames",
		"inside_generator": "TestInsideGenerator", "two_bugs": "TestTwoBugs", "example": "TestExample",
		"equal": "TestEqual", "outer_test": "TestOuter.*", "usage": "TestUsage", "rejected": "TestAllRejected",
		"import": "TestImport",
	} {
		t.Run(name, func(t *testing.T) {
			wantGolden(t, "report_"+name, wantFailed(t, reports.Run(t, test, "HEGEL_SEED=1")))
		})
	}
}

func TestPassIsSilentUnlessVerbose(t *testing.T) {
	reports := testenv.Build(t, "reports")
	hegel.Equal(t, reports.Run(t, "TestPasses"), testenv.Result{Output: "PASS\n", Passed: true})
	wantGolden(t, "report_verbose", wantPassed(t, reports.Run(t, "Test(Passes|AllSkipped)", "-test.v", "HEGEL_SEED=1")))
	wantPassed(t, reports.Run(t, "TestPasses", "HEGEL_STATISTICS=1"), "TestPasses: golden_test.go:", "100 cases passed")
}

func TestTestifyBugsAreToldApartByLine(t *testing.T) {
	testify := testenv.Build(t, "testify")
	wantGolden(t, "report_testify", wantFailed(t, testify.Run(t, "TestTwoLines", "HEGEL_SEED=1")))
	output := wantFailed(t, testify.Run(t, "TestOneLine", "HEGEL_SEED=1"), "n := 5", "n is 5")
	hegel.Equal(t, strings.Count(output, "keep:"), 1)
	wantNoText(t, output, "waitgroup.go")
	wantPassed(t, testify.Run(t, "TestStackSuite/TestPopUndoesPush", "-test.v", "HEGEL_SEED=1"), "100 cases passed")
	wantFailed(t, testify.Run(t, "TestStackSuite/TestHoldsAnyNumber", "HEGEL_SEED=1"),
		"values := []int{0, 0, 0, 0}", `run "length"`, "suite_test.go:", "should have 4 item(s), but has 3", "keep:  hegel.Example([]int{0, 0, 0, 0})")
}

func TestDrawsShowTheirPlaceWithoutSource(t *testing.T) {
	// A line directive moves the source out of reach, as running the binary elsewhere does.
	f := mustFail(t, drawFromMissingFile)
	wantText(t, f, "_ = 0  // missing_test.go:2", "keep:  hegel.Example(0, hegel.AndMore)")
}

func TestRerunLineWorksInAShell(t *testing.T) {
	reports := testenv.Build(t, "reports")
	line := lastMatch(t, wantFailed(t, reports.Run(t, "TestAwkward", "HEGEL_SEED=1")), `rerun: (.*)`)
	shell := exec.Command("sh", "-c", line)
	if runtime.GOOS == "windows" {
		shell = exec.Command("powershell", "-Command", line)
	}
	output := testenv.Collect(t, withGo(testenv.Root(), shell)).Output
	wantText(t, output, "the case in HEGEL_REPLAY failed:", "n := 42", "rerun: "+line)
}

func TestRerunLineCarriesWhatTheFailureNeeds(t *testing.T) {
	reports := testenv.Build(t, "reports")
	wantFailed(t, reports.Run(t, "TestList", "HEGEL_CASE_TIMEOUT=1m"), "rerun: ", "HEGEL_REPLAY=", "HEGEL_CASE_TIMEOUT=", "go test")
	wantNoText(t, wantFailed(t, reports.Run(t, "TestList", "HEGEL_PRINT_BLOB=0"), "rerun: go test"), "HEGEL_REPLAY")
	wantFailed(t, reports.Run(t, "TestPasses", "-test.bench=Fails"), "n := 42", "-run '^$' -bench '^BenchmarkFails$'")
}

func TestKeepLineFailsUntilTheBugIsFixed(t *testing.T) {
	reports := testenv.Build(t, "reports")
	path := filepath.Join(reports.Dir, "keep_test.go")
	source, messages := readFile(t, path), map[string]string{}
	for test, form := range map[string]string{
		"TestKeepValues": "hegel.Example(uint64(1001), ", "TestKeepAfterFatal": "hegel.Example(7, hegel.AndMore)",
		"TestKeepAfterReturn": "hegel.Example(7, hegel.AndMore)", "TestKeepFunction": "hegel.Replay(",
	} {
		output := wantFailed(t, reports.Run(t, test, "HEGEL_SEED=1"), "keep:  "+form)
		source = strings.Replace(source, " /*"+test+"*/", ", "+lastMatch(t, output, `keep:  (.*)`), 1)
		messages[test] = lastMatch(t, output, `(keep_test.go:\d+: .*)`)
	}
	dir := t.TempDir()
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: writeFile(t, dir, "keep_test.go", source)}})
	check(t, err)
	pasted := testenv.Build(t, "reports", "-overlay="+writeFile(t, dir, "overlay.json", string(overlay)))
	for test, message := range messages {
		wantFailed(t, pasted.Run(t, test, "HEGEL_DEFAULT_PROFILE=ci"), " at keep_test.go:", "failed:", message)
		wantPassed(t, pasted.Run(t, test, "FIXED=1", "HEGEL_PHASES=explicit"))
	}
}

func TestHugeCasesStayReadableAndRerunExactly(t *testing.T) {
	reports := testenv.Build(t, "reports")
	for test, leftOut := range map[string]string{"TestLargeValue": "elements left out", "TestManyDraws": "draws, steps and logs left out"} {
		t.Run(test, func(t *testing.T) {
			database := "HEGEL_DATABASE=" + t.TempDir()
			output := wantFailed(t, reports.Run(t, test, "HEGEL_SEED=1", database), leftOut, `hegel.Replay("@`, "without that file")
			if len(output) > 30_000 {
				t.Errorf("the report has %d bytes", len(output))
			}
			checksum := lastMatch(t, output, `(checksum \w+)`)
			file := lastMatch(t, output, `HEGEL_REPLAY='@([^']+)'`)
			wantFailed(t, reports.Run(t, test, "HEGEL_REPLAY=@"+file, database), "the case in HEGEL_REPLAY failed", checksum)
			check(t, os.Remove(file))
			wantFailed(t, reports.Run(t, test, "HEGEL_REPLAY=@"+file), "HEGEL_REPLAY cannot be used", file)
			wantFailed(t, reports.Run(t, test, replaySetting(t, output), database), "an earlier search was repeated", checksum)
		})
	}
}

func TestLongLogsAndFloodsOfFailuresAreCut(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		t.Log(strings.Repeat("é", 5001) + "!")
		for i := range 1000 {
			t.Log("line", i)
			if i == 500 {
				t.Error("in the middle")
			}
		}
	})
	wantText(t, f, "é ... (", " bytes left out) ... é", "left out; rerun with", "in the middle", "left out; rerun with", "line 999")
}

func TestDrawsOnAnotherGoroutineAreKeptByToken(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) { t.Go(failsAbove(5)) })
	wantText(t, f, "goroutine 1:\n    n := 6", "keep:  hegel.Replay(")
}

//line missing_test.go:1
func drawFromMissingFile(t *hegel.T) {
	n := digit.Draw(t)
	t.Fatal(n)
}
