package settings_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/settings"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// fromEngine returns the settings that the engine resolves, with our defaults for the
// settings that it does not have.
func fromEngine(c *ffi.Context, profile string) (s settings.Settings, err error) {
	var h ffi.Settings
	if profile == "" {
		h, err = c.SettingsNew()
	} else {
		h, err = c.SettingsNewForProfile(profile)
	}
	if err != nil {
		return s, err
	}
	s = settings.Settings{
		Cases:          int(min(must(c.SettingsGetTestCases(h)), math.MaxInt)),
		Derandomize:    must(c.SettingsGetDerandomize(h)),
		Database:       filepath.Join(".hegel", "examples"),
		Phases:         settings.Phases(must(c.SettingsGetPhases(h))),
		Suppressed:     settings.HealthChecks(must(c.SettingsGetSuppressHealthCheck(h))),
		Verbosity:      settings.Verbosity(must(c.SettingsGetVerbosity(h))),
		Strictness:     settings.Strictness(must(c.SettingsGetNondeterminismStrictness(h))),
		Statistics:     must(c.SettingsGetShowStatistics(h)),
		PrintTokens:    must(c.SettingsGetPrintBlob(h)),
		ReportMultiple: must(c.SettingsGetReportMultipleFailures(h)),
		Unbounded:      must(c.SettingsGetUnboundedChoices(h)),
		URandom:        must(c.SettingsGetBackend(h)) == ffi.BackendURandom,
		StopOnFirst:    must(c.SettingsGetStopOnFirstFailure(h)),
		Workers:        1,
		Literals:       true,
		ShrinkTime:     5 * time.Minute,
		ChildProcesses: true,
	}
	s.Unbounded = s.Unbounded || s.Suppressed&settings.CasesTooLarge != 0
	if dir := must(c.SettingsGetDatabase(h)); dir != nil {
		s.Database = *dir
	}
	if s.Seed, s.HasSeed, err = c.SettingsGetSeed(h); err != nil {
		panic(err)
	}
	return s, c.SettingsFree(h)
}

// agree checks that Resolve and the engine give the same settings, or that both refuse,
// while the variables are set.
func agree(t *testing.T, profile string, variables ...string) {
	t.Helper()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		check(t, os.Setenv(name, value))
		defer os.Unsetenv(name)
	}
	check(t, ffi.Load(func(line string) { t.Log(line) }))
	c := ffi.NewContext()
	defer func() { check(t, c.Free()) }()
	want, wantErr := fromEngine(c, profile)
	got, err := settings.Resolve(profile, nil)
	if err == nil {
		// The engine does not report these, and its own default is always to stop.
		got.StopOnFirst = got.StopOnFirst || !got.StopOnFirstChosen
		got.StopOnFirstChosen, got.Antithesis = false, false
	}
	if (err == nil) != (wantErr == nil) {
		t.Errorf("profile %q with %q: our error is %v, and the engine's is %v", profile, variables, err, wantErr)
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("profile %q with %q (-engine +ours):\n%s", profile, variables, diff)
	}
}

var engineVariables = []string{
	"HEGEL_BACKEND", "HEGEL_DATABASE", "HEGEL_DEFAULT_PROFILE", "HEGEL_DERANDOMIZE",
	"HEGEL_NONDETERMINISM_STRICTNESS", "HEGEL_PHASES", "HEGEL_PRINT_BLOB", "HEGEL_REPORT_MULTIPLE_FAILURES",
	"HEGEL_SEED", "HEGEL_STATISTICS", "HEGEL_STOP_ON_FIRST_FAILURE", "HEGEL_SUPPRESS_HEALTH_CHECK",
	"HEGEL_TEST_CASES", "HEGEL_UNBOUNDED_CHOICES", "HEGEL_VERBOSITY", "HEGEL_SHOW_STATISTICS", "ANTITHESIS_OUTPUT_DIR",
}

var ciVariables = []string{
	"BUILDKITE", "CI", "CIRCLECI", "CIRRUS_CI", "CODEBUILD_BUILD_ID", "GITHUB_ACTIONS", "GITLAB_CI",
	"HEROKU_TEST_RUN_ID", "TEAMCITY_VERSION", "TF_BUILD", "bamboo.buildKey", "JENKINS_URL", "TRAVIS",
}

// changesEverything has a profile in which no setting has its default.
const changesEverything = `[profiles.a]
test_cases = 7
seed = 18446744073709551615
derandomize = true
database = "some/where"
phases = ["reuse", "shrink"]
suppress_health_check = ["too_slow", "large_initial_test_case"]
verbosity = "debug"
nondeterminism_strictness = "warn"
show_statistics = true
print_blob = false
report_multiple_failures = true
stop_on_first_failure = false
unbounded_choices = true
backend = "urandom"
`

func TestEngineAgreesOnVariables(t *testing.T) {
	values := []string{
		"", " ", ",", "0", "1", "2", "00", "007", "+5", "++5", "+", "-0", "-3", " 5", "5 ", "5\r", "1_000", "0x10", "1e3", "1.0", "\u0665",
		"9223372036854775808", "18446744073709551615", "18446744073709551616",
		"true", "false", "yes", "no", "TRUE", "False", "t", "on", "off", " true", "true ",
		"none", "None", " none", "none,none", "all", "ALL", " all ", "all,all", "all,", "all,too_slow", "none,generate",
		"default", "disabled", "Disabled", " disabled", "a/b", "é", "\xff", "a\xffb", "urandom", " urandom", "auto",
		"quiet", "normal", "verbose", "debug", "Debug", "debug ", "warn", "error",
		"explicit", "reuse", "generate", "target", "shrink", "generate,shrink", " generate ,\tshrink\u00a0", "generate shrink",
		"generate,", ",generate", "generate,,shrink", "generate,generate", "Generate",
		"filter_too_much", "too_slow", "test_cases_too_large", "large_initial_test_case", "too_slow, filter_too_much", "too-slow",
		"base", "development", "ci", "CI", "workload", "a",
	}
	withFile(t, "file", changesEverything, func(t *testing.T) {
		for _, name := range append(engineVariables, ciVariables...) {
			for _, value := range values {
				for _, profile := range []string{"", "base", "a"} {
					agree(t, profile, name+"="+value)
				}
			}
		}
	})
}

// agreeOnProfiles compares every way to select a profile, in every kind of environment.
func agreeOnProfiles(t *testing.T) {
	names := []string{"", "default", "base", "development", "ci", "workload", "a", "b", "c", "not a name"}
	for _, detected := range []string{"CIRCLECI=false", "CI=1", "ANTITHESIS_OUTPUT_DIR=."} {
		for _, chosen := range names {
			for _, profile := range names {
				agree(t, profile, detected, "HEGEL_DEFAULT_PROFILE="+chosen)
			}
		}
	}
}

func TestEngineAgreesOnProfiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for i := range 60 {
		var file strings.Builder
		if random.IntN(2) == 0 {
			fmt.Fprintf(&file, "default = %q\n", pick("base", "development", "ci", "workload", "a", "b", "c"))
		}
		for n, name := range []string{"a", "b", "c", "development", "ci", "workload"} {
			if random.IntN(6) == 0 {
				continue
			}
			fmt.Fprintf(&file, "[profiles.%s]\n", name)
			if random.IntN(3) == 0 {
				fmt.Fprintf(&file, "extends = %q\n", pick("default", "base", "development", "ci", "workload", "a", "b", "c"))
			}
			for _, setting := range []string{
				fmt.Sprint("test_cases = ", n+1), pick(fmt.Sprint("seed = ", n), "seed = 'none'"),
				fmt.Sprintf("database = %q", pick(name, "default", "disabled")), "derandomize = " + pick("true", "false"),
				"suppress_health_check = " + pick("[]", "['all']", "['filter_too_much']"), "backend = " + pick("'default'", "'urandom'"),
				"stop_on_first_failure = " + pick("true", "false"), "report_multiple_failures = " + pick("true", "false"),
			} {
				if random.IntN(3) == 0 {
					fmt.Fprintln(&file, setting)
				}
			}
		}
		withFile(t, fmt.Sprint(i), file.String(), agreeOnProfiles)
	}
}

func TestEngineAgreesOnFiles(t *testing.T) {
	files := []string{
		"", "\n", "# stop_on_first_failure = true", "\uFEFF", "\uFEFF\uFEFF", "# \xff", "# \x00", "# \x7f", "\r", "\xff\xfe[\x00",
		changesEverything, "\uFEFF" + changesEverything, strings.ReplaceAll(changesEverything, "\n", "\r\n"),
		strings.ReplaceAll(changesEverything, "\n", "\r"), strings.TrimSpace(changesEverything),
		"test_cases = 5", "[profile.a]", "[Profiles.a]", "[profiles]", "profiles = 1", "profiles = {}", "profiles = []", "[profiles]\na = 1",
		"[[profiles]]", "[[profiles.a]]", "[profiles.a.b]", "[profiles.a", "[profiles.]", "[profiles.a] seed = 1",
		"[profiles.base]", "[profiles.default]", "[profiles.'']\n[profiles.a]", "[profiles.'x y']\n[profiles.a]", "[profiles.'é']\n[profiles.a]",
		"[profiles.a]\n[profiles.X-y_9]", "[ profiles . 'a' ] # c\n\t\"se\\u0065d\"=3 # c",
		"default = 'default'\n[profiles.a]", "default = 'absent'\n[profiles.a]", "default = ''\n[profiles.a]", "default = 1\n[profiles.a]",
		"profiles.a.seed = 1\nprofiles.a.test_cases = 2", "profiles.a.seed = 1\n[profiles.a]", "profiles.b.seed = 1\n[profiles.a]",
		"profiles.a.seed = 1\n[profiles]", "[profiles.a]\n[profiles]", "[profiles.a]\n[profiles]\na.seed = 1", "[profiles.a]\n[profiles]\nb.seed = 1",
		"[profiles]\na.seed = 1\n[profiles.a]", "[profiles.a]\n[profiles.a]", "[profiles]\n[profiles.a]\n[profiles]",
		"profiles = {a = {seed = 1}}", "profiles = {a.seed = 1, a.test_cases = 2}", "profiles = {a = {seed = 1}, a.test_cases = 2}",
		"profiles = {b = {}}\n[profiles.a]", "profiles.a = {seed = 1}\nprofiles.a.test_cases = 2", "profiles.a = {seed = 1, seed = 2}",
		"profiles.a = {\n  seed = 1, # c\n  test_cases = 2,\n}",
	}
	for _, setting := range []string{
		"tset_cases = 1", "Seed = 1", "'' = 1", "workers = 2", "database_key = 'k'", "default = 'a'", "seed", "seed =", "seed = 1\nseed = 1", "seed.x = 1",
		"extends = ''", "extends = 1", "extends = 'a'", "extends = 'absent'", "extends = 'x y'",
		"test_cases = 0", "test_cases = -1", "test_cases = '5'", "test_cases = 5.0", "test_cases = 1e3", "test_cases = 18446744073709551615",
		"seed = 0", "seed = -0", "seed = +0", "seed = +7", "seed = -1", "seed = 1_000", "seed = 1__0", "seed = 1_", "seed = 010", "seed = 0_1",
		"seed = 0xFFff_ffff_ffff_ffff", "seed = 0o17", "seed = 0b101", "seed = 0X10", "seed = 0x_1", "seed = +0x1", "seed = 0x", "seed = 0b2",
		"seed = 18446744073709551616", "seed = '5'", "seed = none", "seed = 'None'", "seed = true", "seed = 2020-01-01", "seed = [1]",
		"derandomize = 1", "derandomize = 'true'", "derandomize = True", "show_statistics = 'yes'",
		"database = ''", "database = false", "database = 'C:\\db'", "database = \"C:\\db\"", "database = \"a\\tb\\e\\x41\\U0001F600\"", "database = \"\\ud800\"",
		"database = '''\na\nb'''", "database = \"\"\"a\\\r\n  b\"\"\"", "database = '\xff'", "database = ' disabled'",
		"phases = []", "phases = 'generate'", "phases = ['all']", "phases = ['none']", "phases = [1]", "phases = [['generate']]", "phases = {}",
		"phases = [' generate']", "phases = ['generate,shrink']", "phases = [\n 'explicit', # c\n 'target', 'target',\n]",
		"suppress_health_check = 'all'", "suppress_health_check = ['all', 'all']", "suppress_health_check = ['all', 'too_slow']",
		"suppress_health_check = ['test_cases_too_large']", "verbosity = 'Quiet'", "verbosity = 'quiet'", "verbosity = 1",
		"nondeterminism_strictness = 'error'", "nondeterminism_strictness = 'forbid'", "backend = 'auto'",
	} {
		files = append(files, "[profiles.a]\n"+setting+"\n")
	}
	for i, file := range files {
		withFile(t, fmt.Sprint(i), file, func(t *testing.T) {
			agree(t, "")
			agree(t, "a")
		})
	}
}

func TestEngineAgreesOnWhichFileCounts(t *testing.T) {
	for _, c := range []struct {
		name, dir, config string
		cases             int // cases is 0 if the settings are wrong.
	}{
		{"here", "top", "", 1},
		{"above go.mod", "top/module/package", "", 1},
		{"nearest", "top/inner/package", "", 2},
		{"unreadable", "top/folder", "", 1},
		{"link", "link", "", 2},
		{"named", "top", "inner/hegel.toml", 2},
		{"named but missing", "top", "missing.toml", 0},
		{"named folder", "top", "inner", 0},
	} {
		inChild(t, c.name, func(t *testing.T) {
			writeFile(t, "top/hegel.toml", "profiles.development.test_cases = 1")
			writeFile(t, "top/inner/hegel.toml", "profiles.development.test_cases = 2")
			for _, path := range []string{"top/module/go.mod", "top/module/package/x", "top/inner/package/x", "top/folder/hegel.toml/x"} {
				writeFile(t, path, "")
			}
			if c.dir == "link" {
				if err := os.Symlink(filepath.FromSlash("top/inner/package"), "link"); err != nil || filepath.Separator != '/' {
					t.Skip("this system does not resolve a link in the working directory")
				}
			}
			t.Chdir(c.dir)
			t.Setenv("HEGEL_CONFIG", c.config)
			agree(t, "")

			// Neither reads the file a second time.
			writeFile(t, "later.toml", "profiles.development.test_cases = 3")
			agree(t, "", "HEGEL_CONFIG=later.toml")
			s, _ := settings.Resolve("", nil)
			equal(t, s.Cases, c.cases)
		})
	}
}
