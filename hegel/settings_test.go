package hegel_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestOptionsBeatVariablesWhichBeatDefaults(t *testing.T) {
	dir := t.TempDir()
	var log strings.Builder
	// run returns all that a run says.
	run := func(property func(*hegel.T), options ...hegel.Option) string {
		log.Reset()
		err := seeded(property, append(options, hegel.Output(&log))...)
		return fmt.Sprint(&log, err)
	}
	says := func(property func(*hegel.T), text string) func(hegel.Option) bool {
		return func(o hegel.Option) bool { return strings.Contains(run(property, o), text) }
	}
	repeats := func(o hegel.Option) bool {
		var drawn [2]string
		for i := range drawn {
			check(t, hegel.Run(func(t *hegel.T) { drawn[i] += fmt.Sprint(gen.Int[int]().Draw(t)) }, o))
		}
		return drawn[0] == drawn[1]
	}
	twoBugs := func(t *hegel.T) {
		if n := digit.Draw(t); n == 0 {
			t.Fail()
		} else if n > 4 {
			t.Fail()
		}
	}
	pass := func(*hegel.T) {}

	// Each variable changes the default, and its option changes it back.
	for _, c := range []struct {
		variable, value string
		option          hegel.Option
		inForce         func(hegel.Option) bool
	}{
		{"HEGEL_TEST_CASES", "7", hegel.Cases(100), func(o hegel.Option) bool { return countCases(t, o) == 7 }},
		{"HEGEL_SEED", "5", hegel.Seed(6), func(o hegel.Option) bool {
			log.Reset()
			check(t, hegel.Run(pass, o, hegel.Statistics(true), hegel.Output(&log)))
			return strings.Contains(log.String(), "(seed 5)")
		}},
		{"HEGEL_DERANDOMIZE", "1", hegel.Derandomize(false), repeats},
		{"HEGEL_DEFAULT_PROFILE", "ci", hegel.Profile("development"), repeats},
		{"HEGEL_DATABASE", dir, hegel.NoDatabase(), func(o hegel.Option) bool {
			run(failsAbove(5), o, hegel.Name("stored"))
			return strings.Contains(run(failsAbove(5), o, hegel.Name("stored")), "a saved failure")
		}},
		{"HEGEL_STATISTICS", "1", hegel.Statistics(false), says(pass, "cases passed")},
		{"HEGEL_VERBOSITY", "verbose", hegel.Verbosity(hegel.Normal), says(pass, "Running test case")},
		{"HEGEL_PHASES", "generate", hegel.Phases(hegel.PhaseGenerate, hegel.PhaseShrink), says(failsAbove(5), "not shrunk")},
		{"HEGEL_PRINT_BLOB", "0", hegel.PrintTokens(true), func(o hegel.Option) bool { return !says(failsAbove(5), "HEGEL_REPLAY")(o) }},
		{"HEGEL_REPORT_MULTIPLE_FAILURES", "1", hegel.ReportMultipleFailures(false), says(twoBugs, "bug 2 of 2")},
		{"HEGEL_STOP_ON_FIRST_FAILURE", "1", hegel.StopOnFirstFailure(false), func(o hegel.Option) bool {
			return !strings.Contains(run(twoBugs, o, hegel.ReportMultipleFailures(true), hegel.Phases(hegel.PhaseGenerate)), "bug 2 of 2")
		}},
		{"HEGEL_SUPPRESS_HEALTH_CHECK", "filter_too_much", hegel.SuppressHealthChecks(), func(o hegel.Option) bool {
			return !says(func(t *hegel.T) { t.Assume(false) }, " 50 of 50 ")(o)
		}},
		{"HEGEL_NONDETERMINISM_STRICTNESS", "error", hegel.Nondeterminism(hegel.Tolerate), func(o hegel.Option) bool {
			var calls int
			return says(func(t *hegel.T) { calls++; hegel.Equal(t, calls == 1, false) }, "the run was stopped")(o)
		}},
		{"HEGEL_UNBOUNDED_CHOICES", "1", hegel.UnboundedChoices(false), func(o hegel.Option) bool {
			return !says(func(t *hegel.T) { t.Loop(1<<21, 1<<21) }, "past the engine's limit")(o)
		}},
		{"HEGEL_WORKERS", "2", hegel.Workers(1), says(func(t *hegel.T) { t.Setenv("PUREHEGEL_UNSET", "") }, "several Workers")},
		{"HEGEL_CASE_TIMEOUT", "1ms", hegel.CaseTimeout(time.Hour), func(o hegel.Option) bool {
			return strings.Contains(run(func(t *hegel.T) {
				select {
				case <-t.Context().Done():
				case <-time.After(200 * time.Millisecond):
				}
			}, o, hegel.Example(), explicitOnly), "still running")
		}},
	} {
		t.Run(c.variable, func(t *testing.T) {
			byDefault := c.inForce(hegel.Option{})
			t.Setenv(c.variable, c.value)
			hegel.Equal(t, []bool{byDefault, c.inForce(hegel.Option{}), c.inForce(c.option)}, []bool{false, true, false})
		})
	}
	t.Run("later option", func(t *testing.T) { hegel.Equal(t, countCases(t, hegel.Cases(3), hegel.Cases(4)), 4) })
	t.Run("HEGEL_ECHO", func(t *testing.T) {
		t.Setenv("HEGEL_ECHO", "no")
		wantNoText(t, run(failsAbove(1000)), "case 1:")
		wantText(t, run(failsAbove(1000), hegel.Echo(), hegel.Example(7)), "explicit case:\n    n := 7", "case 1:\n    n := 0")
	})
	t.Run("HEGEL_BACKEND", func(t *testing.T) {
		t.Setenv("HEGEL_SEED", "1")
		t.Setenv("HEGEL_BACKEND", "urandom")
		hegel.Equal(t, repeats(hegel.URandom(false)), true)
		hegel.Equal(t, []bool{repeats(hegel.Option{}), repeats(hegel.URandom(true))}, []bool{false, false})
	})
}

func TestBadVariablesAreNamed(t *testing.T) {
	for _, name := range []string{"HEGEL_DURATION", "HEGEL_CASE_TIMEOUT", "HEGEL_SHRINK_TIME", "HEGEL_WORKERS", "HEGEL_ECHO", "HEGEL_TEST_CASES"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "-3")
			wantText(t, recorded(t, func(*hegel.T) { t.Error("a case ran") }), name, "-3")
		})
	}
}

func TestConfigFileRanksBetweenVariablesAndProfiles(t *testing.T) {
	process, reports := testenv.Build(t, "process"), testenv.Build(t, "reports")
	config := func(contents string) string {
		return "HEGEL_CONFIG=" + writeFile(t, t.TempDir(), "hegel.toml", contents)
	}
	file := config("[profiles.ci]\ntest_cases = 7\n[profiles.nightly]\ntest_cases = 9\n")
	wantPassed(t, process.Run(t, "TestCount", file, "HEGEL_DEFAULT_PROFILE=ci"), "7 cases")
	wantPassed(t, process.Run(t, "TestCount", file, "HEGEL_DEFAULT_PROFILE=ci", "PROFILE=nightly"), "9 cases")
	wantPassed(t, process.Run(t, "TestCount", file, "PROFILE=nightly", "HEGEL_TEST_CASES=8"), "8 cases")

	// The file also decides the settings for output, saved failures, health checks and phases.
	run := func(test, settings string) string {
		file := config(fmt.Sprintf("[profiles.mine]\nextends = 'base'\nseed = 5\ndatabase = '%s'\n%s", t.TempDir(), settings))
		return reports.Run(t, test, file, "HEGEL_DEFAULT_PROFILE=mine", "HEGEL_DATABASE=", "-test.v", "-test.count=2").Output
	}
	wantText(t, run("TestPasses", "verbosity = 'verbose'"), "Running test case", "(seed 5)")
	wantText(t, run("TestList", "print_blob = false"), "rerun: go test", "a saved failure")
	wantNoText(t, run("TestAllRejected", "suppress_health_check = ['all']"), " 50 of 50 ")
	wantText(t, run("TestTwoBugs", "phases = ['generate']"), "bug 2 of 2", "not shrunk")
	wantNoText(t, run("TestTwoBugs", "phases = ['generate']\nstop_on_first_failure = true"), "bug 2 of 2")
}

func TestConfigFileEncodings(t *testing.T) {
	process := testenv.Build(t, "process")
	const clean = "[profiles.mine]\ntest_cases = 7\n"
	run := func(contents string) testenv.Result {
		return process.Run(t, "TestCount", "PROFILE=mine", "HEGEL_CONFIG="+writeFile(t, t.TempDir(), "hegel.toml", contents))
	}
	wantPassed(t, run(strings.ReplaceAll(clean, "\n", "\r\n")), "7 cases")
	wantPassed(t, run("\uFEFF"+clean), "7 cases")
	wide := strings.Join(strings.Split(clean, ""), "\x00")
	wantFailed(t, run("\xff\xfe"+wide+"\x00"), "hegel.toml is UTF-16", "save it as UTF-8")
	wantFailed(t, run("\xfe\xff\x00"+wide), "hegel.toml is UTF-16")
	wantNoText(t, wantFailed(t, run("\uFEFF"+clean+"tset_cases = 1\n"), "hegel.toml", "tset_cases"), "byte-order")
}

func TestGoTestSeesEverySetting(t *testing.T) {
	process := testenv.Build(t, "process")
	for _, test := range []string{"TestCount", "TestRun"} {
		path := filepath.Join(t.TempDir(), "inputs")
		wantPassed(t, process.Run(t, test, "-test.testlogfile="+path))
		inputs := readFile(t, path)
		for _, input := range []string{"getenv HEGEL_SEED", "getenv HEGEL_REPLAY", "getenv HEGEL_DURATION", "getenv CI", "stat " + os.Getenv("HEGEL_CONFIG")} {
			wantText(t, inputs, input+"\n")
		}
	}
}

func TestChangedSettingsAreNotServedFromCache(t *testing.T) {
	dir := t.TempDir()
	writeModule(t, dir, `package user
import ("testing"; "github.com/purehegel/purehegel/hegel")
func TestUser(t *testing.T) { hegel.Test(t, func(*hegel.T) {}) }`)
	goTest := func(settings ...string) testenv.Result {
		cmd := withGo(dir, exec.Command("go", "test", "-v", "."))
		cmd.Env = append(append(cmd.Env, "HEGEL_CONFIG=", "HEGEL_DEFAULT_PROFILE=development"), settings...)
		return testenv.Collect(t, cmd)
	}
	wantPassed(t, goTest(), "100 cases")
	if !emulated { // The go command caches nothing that it runs through an emulator.
		wantPassed(t, goTest(), "(cached)")
	}
	writeFile(t, dir, "hegel.toml", "[profiles.development]\ntest_cases = 7\n")
	wantPassed(t, goTest(), " 7 cases")
	wantPassed(t, goTest("HEGEL_TEST_CASES=8"), " 8 cases")
}

func TestEngineOutputReachesItsOwnTest(t *testing.T) {
	cmd := testenv.Build(t, "process").Command("-test.run=TestLoud", "-test.parallel=2")
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	wantText(t, cmd.Run(), "exit status 1")
	hegel.Equal(t, stderr.String(), "")
	// The engine makes the square root of each test's 7 and 30 cases.
	lines := map[string]int{}
	for _, log := range strings.Split(stdout.String(), "--- FAIL: TestLoud/")[1:] {
		lines[strings.Fields(log)[0]] = strings.Count(log, "Running test case")
	}
	hegel.Equal(t, lines, map[string]int{"7": 3, "30": 6})
}

func TestBadEnginePathIsAnOrdinaryFailure(t *testing.T) {
	reports, dir := testenv.Build(t, "reports"), t.TempDir()
	for _, path := range []string{filepath.Join(dir, "absent"), writeFile(t, dir, "garbage", "not a library")} {
		output := wantFailed(t, reports.Run(t, "Test(After)?Panic", "HEGEL_LIBHEGEL_PATH="+path), "golden_test.go:", path, "this test still ran")
		wantNoText(t, output, "goroutine ")
	}
}
