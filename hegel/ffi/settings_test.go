package ffi

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// setting checks a getter and setter against each other, and each value against the
// engine's name for it.
func setting[V any](r *rig, key string, set func(Settings, V) error, get func(Settings) (V, error), named map[string]V) {
	r.t.Run(key, func(t *testing.T) {
		for name, value := range named {
			for _, earlier := range named {
				check(set(r.settings, earlier))
				equal(t, must(get(r.settings)), earlier)
				check(r.SettingsSetFromString(r.settings, key, name))
				equal(t, must(get(r.settings)), value)
			}
		}
	})
}

func TestSettings(t *testing.T) {
	r := newRig(t)
	setting(r, "test_cases", r.SettingsSetTestCases, r.SettingsGetTestCases, map[string]uint64{"7": 7, "1099511627777": 1<<40 + 1})
	setting(r, "database", r.SettingsSetDatabase, r.SettingsGetDatabase,
		map[string]*string{"default": nil, "disabled": new(""), "some/földer": new("some/földer")})
	setting(r, "verbosity", r.SettingsSetVerbosity, r.SettingsGetVerbosity,
		map[string]Verbosity{"normal": VerbosityNormal, "quiet": VerbosityQuiet, "verbose": VerbosityVerbose, "debug": VerbosityDebug})
	setting(r, "backend", r.SettingsSetBackend, r.SettingsGetBackend, map[string]Backend{"default": BackendDefault, "urandom": BackendURandom})
	setting(r, "nondeterminism_strictness", r.SettingsSetNondeterminismStrictness, r.SettingsGetNondeterminismStrictness,
		map[string]Strictness{"quiet": StrictnessQuiet, "warn": StrictnessWarn, "error": StrictnessError})
	setting(r, "phases", r.SettingsSetPhases, r.SettingsGetPhases, map[string]Phases{
		"explicit": PhaseExplicit, "reuse": PhaseReuse, "generate": PhaseGenerate, "target": PhaseTarget, "shrink": PhaseShrink,
	})
	setting(r, "suppress_health_check", r.SettingsSetSuppressHealthCheck, r.SettingsGetSuppressHealthCheck, map[string]HealthChecks{
		"filter_too_much": CheckFilterTooMuch, "too_slow": CheckTooSlow,
		"test_cases_too_large": CheckTestCasesTooLarge, "large_initial_test_case": CheckLargeInitialTestCase,
		"all": CheckFilterTooMuch | CheckTooSlow | CheckTestCasesTooLarge | CheckLargeInitialTestCase,
	})
	onOff := map[string]bool{"true": true, "false": false}
	setting(r, "derandomize", r.SettingsSetDerandomize, r.SettingsGetDerandomize, onOff)
	setting(r, "print_blob", r.SettingsSetPrintBlob, r.SettingsGetPrintBlob, onOff)
	setting(r, "report_multiple_failures", r.SettingsSetReportMultipleFailures, r.SettingsGetReportMultipleFailures, onOff)
	setting(r, "stop_on_first_failure", r.SettingsSetStopOnFirstFailure, r.SettingsGetStopOnFirstFailure, onOff)
	setting(r, "show_statistics", r.SettingsSetShowStatistics, r.SettingsGetShowStatistics, onOff)
	setting(r, "unbounded_choices", r.SettingsSetUnboundedChoices, r.SettingsGetUnboundedChoices, onOff)

	type seed struct {
		Value uint64
		Has   bool
	}
	setting(r, "seed", func(s Settings, v seed) error { return r.SettingsSetSeed(s, v.Value, v.Has) },
		func(s Settings) (v seed, err error) {
			v.Value, v.Has, err = r.SettingsGetSeed(s)
			return v, err
		}, map[string]seed{"none": {}, "0": {0, true}, "18446744073709551614": {math.MaxUint64 - 1, true}})
}

func TestProfiles(t *testing.T) {
	r := newRig(t)
	casesOf := func(s Settings, err error) uint64 {
		return must(r.SettingsGetTestCases(owned(t, r.SettingsFree)(s, err)))
	}
	check(r.SettingsSetTestCases(r.settings, 37))
	check(r.SettingsRegisterProfile("thirty-seven", r.settings))
	equal(t, casesOf(r.SettingsNewForProfile("thirty-seven")), 37)
	equal(t, casesOf(r.SettingsNew()), 100)

	check(r.SetDefaultProfile("thirty-seven"))
	defer func() { check(r.SetDefaultProfile(defaultProfile)) }()
	equal(t, casesOf(r.SettingsNew()), 37)
	refused(t, errorOf(r.SettingsNewForProfile("unheard-of")), CodeInvalidArg, "unheard-of")
}

func TestLocation(t *testing.T) {
	r := newRig(t)
	// The engine names the string that it refuses, so each is seen to arrive in its own place.
	const bad = "ends badly\xff"
	refused(t, r.SettingsSetTestLocation(r.settings, bad, 1, "class", "function"), CodeInvalidArg, "file")
	refused(t, r.SettingsSetTestLocation(r.settings, "file", 1, bad, "function"), CodeInvalidArg, "class")
	refused(t, r.SettingsSetTestLocation(r.settings, "file", 1, "class", bad), CodeInvalidArg, "function")

	verdicts := scratchFile(t, "sdk.jsonl")
	t.Setenv("ANTITHESIS_OUTPUT_DIR", filepath.Dir(verdicts))
	r = newRig(t)
	check(r.SettingsSetTestLocation(r.settings, "dir/some_test.go", 4_000_000_123, "example.com/päckage", "TestIt"))
	r.holds(func(tc TestCase) error { return errorOf(r.GenerateInteger(tc, 0, 9)) })
	if runtime.GOOS != "windows" { // The engine writes no verdicts on Windows.
		contains(t, strings.ReplaceAll(string(must(os.ReadFile(verdicts))), " ", ""),
			`"file":"dir/some_test.go"`, `"begin_line":4000000123`, `"class":"example.com/päckage"`, `"function":"TestIt"`)
	}
}
