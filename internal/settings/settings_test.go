package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/settings"
)

func resolve(t *testing.T, profile string, options ...func(*settings.Settings)) settings.Settings {
	t.Helper()
	s, err := settings.Resolve(profile, options)
	check(t, err)
	return s
}

func wantError(t *testing.T, profile string, parts ...string) {
	t.Helper()
	_, err := settings.Resolve(profile, nil)
	for _, part := range append(parts, "the settings are wrong: ") {
		if !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("%q is not in the error: %v", part, err)
		}
	}
}

func TestOptionsComeLastAndInOrder(t *testing.T) {
	t.Setenv("HEGEL_TEST_CASES", "7")
	double := func(s *settings.Settings) { s.Cases *= 2 }
	increment := func(s *settings.Settings) { s.Cases++ }
	equal(t, resolve(t, "", double, increment).Cases, 15)
}

func TestOurOwnVariables(t *testing.T) {
	t.Setenv("HEGEL_ENGINE", "")
	want := resolve(t, "base")
	equal(t, []bool{want.Workers == 1, want.Literals, want.Engine == settings.EngineAuto, want.Antithesis}, []bool{true, true, true, false})
	for name, value := range map[string]string{
		"HEGEL_WORKERS": "1024", "HEGEL_DURATION": "90s", "HEGEL_CASE_TIMEOUT": "2ms", "HEGEL_SYNCTEST": "yes", "HEGEL_ECHO": "TRUE",
		"HEGEL_LITERALS": "no", "HEGEL_ENGINE": "only", "HEGEL_REPLAY": "@any text", "ANTITHESIS_OUTPUT_DIR": "out",
	} {
		t.Setenv(name, value)
	}
	want.Workers, want.Duration, want.CaseTimeout = settings.MaxWorkers, 90*time.Second, 2*time.Millisecond
	want.Synctest, want.Echo, want.Literals = true, true, false
	want.Engine, want.Replay, want.Antithesis = settings.EngineOnly, "@any text", true
	equal(t, resolve(t, "base"), want)
	t.Setenv("HEGEL_ENGINE", "required")
	equal(t, resolve(t, "base").Engine, settings.EngineRequired)
}

func TestBadVariablesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"HEGEL_WORKERS", "0", "from 1 to 1024"}, {"HEGEL_WORKERS", "1025", "from 1 to 1024"},
		{"HEGEL_DURATION", "90", "such as 90s"}, {"HEGEL_CASE_TIMEOUT", "0s", "a positive time"},
		{"HEGEL_ECHO", "-3", "1 or 0"}, {"HEGEL_SYNCTEST", "on", "1 or 0"}, {"HEGEL_LITERALS", "2", "1 or 0"},
		{"HEGEL_ENGINE", "Only", "auto, required, only or off"},
		{"HEGEL_TEST_CASES", "-3", "a positive integer"}, {"HEGEL_PHASES", "all", "generate, target or shrink"},
		{"HEGEL_DEFAULT_PROFILE", "absent", "base, ci, development, workload"}, {"HEGEL_DEFAULT_PROFILE", "default", "base, ci"},
	} {
		t.Run(c[0], func(t *testing.T) {
			t.Setenv(c[0], c[1])
			wantError(t, "", fmt.Sprintf("%s is %q", c[0], c[1]), c[2])
		})
	}
	wantError(t, "absent", `unknown profile "absent"`)
}

func TestErrorsNameTheFileAndLine(t *testing.T) {
	for i, c := range [][2]string{
		{"[profiles.a]\n\ntset_cases = 1", `hegel.toml:3: unknown key "tset_cases"`},
		{"\uFEFF[profiles.a]\r\n\r\nseed = -1\r\n", "hegel.toml:3: seed is -1, but must be an integer"},
		{"[profiles.a]\nphases = ['reuse', 3]", `hegel.toml:2: phases is ["reuse", 3], but must be an array of "explicit"`},
		{"[profiles.a]\nseed = 1\nseed = 2", `hegel.toml:3: "seed" is already defined on line 2`},
		{"[profiles.a]\nverbosity = debug\n", "hegel.toml:2: "},
		{"[profiles.a]\nseed =", "hegel.toml:2: "},
		{"[profiles.a]\nseed =\u00a01", "hegel.toml:2: unexpected character U+00A0"},
		{"# c\ntest_cases = 5", `hegel.toml:2: unknown top-level key "test_cases"`},
		{"[profiles.a]\nextends = 'b'", `hegel.toml:2: unknown profile "b"`},
		{"[profiles.a]\nextends = 'b'\n[profiles.b]\nextends = 'a'", "hegel.toml:4: profiles extend each other in a cycle: a -> b -> a"},
		{"\n[profiles.CI]", `hegel.toml:2: [profiles.CI] has no effect, because it differs from "ci" in letter case: write [profiles.ci]`},
		{"[profiles.Default]", "write [profiles.development]"},
		{"\xff\xfe#\x00", "hegel.toml is UTF-16, which the engine cannot read: save it as UTF-8"},
		{"\xfe\xff\x00#", "hegel.toml is UTF-16"},
	} {
		withFile(t, fmt.Sprint(i), c[0], func(t *testing.T) { wantError(t, "", c[1]) })
	}
}

func TestProfileInAnotherLetterCaseMustBeSelected(t *testing.T) {
	withFile(t, "file", "[profiles.CI]\ntest_cases = 7\n[profiles.nightly]\nextends = 'CI'", func(t *testing.T) {
		wantError(t, "", "[profiles.CI]")
		wantError(t, "ci", "[profiles.CI]")
		equal(t, resolve(t, "CI").Cases, 7)
		equal(t, resolve(t, "nightly").Cases, 7)
		t.Setenv("HEGEL_DEFAULT_PROFILE", "CI")
		equal(t, resolve(t, "").Cases, 7)
		equal(t, resolve(t, "base").Cases, 100)
	})
}

func TestReportingSeveralFailuresGoesOnUnlessToldToStop(t *testing.T) {
	const file = `[profiles.development]
report_multiple_failures = true # stop_on_first_failure = true
[profiles.stops]
stop_on_first_failure = true
[profiles.inherits]
extends = "stops"`
	withFile(t, "file", file, func(t *testing.T) {
		equal(t, resolve(t, "").StopOnFirst, false)
		equal(t, resolve(t, "base").StopOnFirst, true)
		equal(t, resolve(t, "base", func(s *settings.Settings) { s.ReportMultiple = true }).StopOnFirst, false)
		equal(t, resolve(t, "", func(s *settings.Settings) { s.ReportMultiple = false }).StopOnFirst, true)
		equal(t, resolve(t, "", func(s *settings.Settings) { s.StopOnFirst, s.StopOnFirstChosen = true, true }).StopOnFirst, true)
		equal(t, resolve(t, "inherits").StopOnFirst, true)
		t.Setenv("HEGEL_STOP_ON_FIRST_FAILURE", "1")
		equal(t, resolve(t, "").StopOnFirst, true)
	})
}

func TestGoTestSeesEveryInputAfterAnEarlyCall(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		resolve(t, "")
		return
	}
	root := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "settings"))))
	defer os.RemoveAll(root)
	dir, log := filepath.Join(root, "package"), filepath.Join(root, "log")
	writeFile(t, filepath.Join(root, "hegel.toml"), "")
	check(t, os.Mkdir(dir, 0o777))
	runChild(t, dir, []string{childVariable + "=early", "HEGEL_CONFIG="}, "-test.testlogfile="+log)
	inputs := string(must(os.ReadFile(log)))
	for _, input := range []string{
		"getenv HEGEL_CONFIG", "getenv HEGEL_SEED", "getenv HEGEL_REPLAY", "getenv HEGEL_DEFAULT_PROFILE", "getenv CI", "getenv ANTITHESIS_OUTPUT_DIR",
		filepath.Join(filepath.Base(root), "package", "hegel.toml"), filepath.Join(filepath.Base(root), "hegel.toml"),
	} {
		if !strings.Contains(inputs, input+"\n") {
			t.Errorf("%q is not in:\n%s", input, inputs)
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(settings.Resolve("", nil))
	}
}
