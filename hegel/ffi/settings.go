package ffi

// Settings configure a run.
type Settings uintptr

// Verbosity is how much the engine logs.
type Verbosity uint32

// The levels of verbosity.
const (
	VerbosityNormal Verbosity = iota
	VerbosityQuiet
	VerbosityVerbose
	VerbosityDebug
)

// A Backend is a source of randomness.
type Backend uint32

// The backends.
const (
	BackendDefault Backend = iota + 1
	BackendURandom
)

// Strictness is what follows when replays of a case disagree.
type Strictness uint32

// The levels of strictness.
const (
	StrictnessQuiet Strictness = iota
	StrictnessWarn
	StrictnessError
)

// Phases is a set of the phases of a run.
type Phases uint32

// The phases. The engine leaves the explicit one to its bindings.
const (
	PhaseExplicit Phases = 1 << iota
	PhaseReuse
	PhaseGenerate
	PhaseTarget
	PhaseShrink
)

// HealthChecks is a set of health checks.
type HealthChecks uint32

// The health checks.
const (
	CheckFilterTooMuch HealthChecks = 1 << iota
	CheckTooSlow
	CheckTestCasesTooLarge
	CheckLargeInitialTestCase
)

var (
	settingsNew                         = declare[func(context, *Settings) Code]("settings_new")
	settingsNewForProfile               = declare[func(context, str, *Settings) Code]("settings_new_for_profile")
	settingsFree                        = declare[func(context, Settings) Code]("settings_free")
	settingsRegisterProfile             = declare[func(context, str, Settings) Code]("settings_register_profile")
	settingsSetFromString               = declare[func(context, Settings, str, str) Code]("settings_set_from_string")
	settingsSetDatabaseKey              = declare[func(context, Settings, *str) Code]("settings_set_database_key")
	settingsSetDatabase                 = declare[func(context, Settings, *str) Code]("settings_set_database")
	settingsGetDatabase                 = declare[func(context, Settings, *uintptr) Code]("settings_get_database")
	settingsSetSeed                     = declare[func(context, Settings, uint64, bool) Code]("settings_set_seed")
	settingsGetSeed                     = declare[func(context, Settings, *uint64, *bool) Code]("settings_get_seed")
	settingsSetTestCases                = declare[func(context, Settings, uint64) Code]("settings_set_test_cases")
	settingsGetTestCases                = declare[func(context, Settings, *uint64) Code]("settings_get_test_cases")
	settingsSetVerbosity                = declare[func(context, Settings, Verbosity) Code]("settings_set_verbosity")
	settingsGetVerbosity                = declare[func(context, Settings, *Verbosity) Code]("settings_get_verbosity")
	settingsSetBackend                  = declare[func(context, Settings, Backend) Code]("settings_set_backend")
	settingsGetBackend                  = declare[func(context, Settings, *Backend) Code]("settings_get_backend")
	settingsSetNondeterminismStrictness = declare[func(context, Settings, Strictness) Code]("settings_set_nondeterminism_strictness")
	settingsGetNondeterminismStrictness = declare[func(context, Settings, *Strictness) Code]("settings_get_nondeterminism_strictness")
	settingsSetPhases                   = declare[func(context, Settings, Phases) Code]("settings_set_phases")
	settingsGetPhases                   = declare[func(context, Settings, *Phases) Code]("settings_get_phases")
	settingsSetSuppressHealthCheck      = declare[func(context, Settings, HealthChecks) Code]("settings_set_suppress_health_check")
	settingsGetSuppressHealthCheck      = declare[func(context, Settings, *HealthChecks) Code]("settings_get_suppress_health_check")
	settingsSetDerandomize              = declare[func(context, Settings, bool) Code]("settings_set_derandomize")
	settingsGetDerandomize              = declare[func(context, Settings, *bool) Code]("settings_get_derandomize")
	settingsSetPrintBlob                = declare[func(context, Settings, bool) Code]("settings_set_print_blob")
	settingsGetPrintBlob                = declare[func(context, Settings, *bool) Code]("settings_get_print_blob")
	settingsSetReportMultipleFailures   = declare[func(context, Settings, bool) Code]("settings_set_report_multiple_failures")
	settingsGetReportMultipleFailures   = declare[func(context, Settings, *bool) Code]("settings_get_report_multiple_failures")
	settingsSetStopOnFirstFailure       = declare[func(context, Settings, bool) Code]("settings_set_stop_on_first_failure")
	settingsGetStopOnFirstFailure       = declare[func(context, Settings, *bool) Code]("settings_get_stop_on_first_failure")
	settingsSetShowStatistics           = declare[func(context, Settings, bool) Code]("settings_set_show_statistics")
	settingsGetShowStatistics           = declare[func(context, Settings, *bool) Code]("settings_get_show_statistics")
	settingsSetUnboundedChoices         = declare[func(context, Settings, bool) Code]("settings_set_unbounded_choices")
	settingsGetUnboundedChoices         = declare[func(context, Settings, *bool) Code]("settings_get_unbounded_choices")
)

// SettingsNew reads the default profile, hegel.toml and the HEGEL_* variables.
func (c *Context) SettingsNew() (Settings, error) {
	return read[Settings](c, call1(c, settingsNew, out[Settings](c)))
}

// SettingsNewForProfile is like [Context.SettingsNew] for the named profile.
func (c *Context) SettingsNewForProfile(name string) (Settings, error) {
	return read[Settings](c, call2(c, settingsNewForProfile, strOf(name), out[Settings](c)))
}

// SettingsFree frees s. A run that was started from it goes on.
func (c *Context) SettingsFree(s Settings) error {
	return call1(c, settingsFree, s)
}

// SettingsRegisterProfile stores a copy of s as a profile, for the whole process.
func (c *Context) SettingsRegisterProfile(name string, s Settings) error {
	return call2(c, settingsRegisterProfile, strOf(name), s)
}

// SettingsSetFromString sets the setting that hegel.toml calls key.
func (c *Context) SettingsSetFromString(s Settings, key, value string) error {
	return call3(c, settingsSetFromString, s, strOf(key), strOf(value))
}

// SettingsSetDatabaseKey names the property. With nil the database is unused.
func (c *Context) SettingsSetDatabaseKey(s Settings, key *string) error {
	return call2(c, settingsSetDatabaseKey, s, optionalStr(key))
}

// SettingsSetDatabase sets the database folder: nil is the default, and "" is none.
func (c *Context) SettingsSetDatabase(s Settings, dir *string) error {
	return call2(c, settingsSetDatabase, s, optionalStr(dir))
}

// SettingsGetDatabase returns what [Context.SettingsSetDatabase] takes.
func (c *Context) SettingsGetDatabase(s Settings) (*string, error) {
	return readOptionalString(c, call2(c, settingsGetDatabase, s, out[uintptr](c)))
}

// SettingsSetSeed sets the seed, or clears it.
func (c *Context) SettingsSetSeed(s Settings, seed uint64, hasSeed bool) error {
	return call3(c, settingsSetSeed, s, seed, hasSeed)
}

// SettingsGetSeed returns the seed, if one is set.
func (c *Context) SettingsGetSeed(s Settings) (seed uint64, hasSeed bool, err error) {
	type result struct {
		seed    uint64
		hasSeed bool
	}
	r := out[result](c)
	err = call3(c, settingsGetSeed, s, &r.seed, &r.hasSeed)
	return r.seed, r.hasSeed, err
}

// SettingsSetTestCases sets the number of valid cases to run.
func (c *Context) SettingsSetTestCases(s Settings, value uint64) error {
	return call2(c, settingsSetTestCases, s, value)
}

// SettingsGetTestCases returns the number of valid cases to run.
func (c *Context) SettingsGetTestCases(s Settings) (uint64, error) {
	return read[uint64](c, call2(c, settingsGetTestCases, s, out[uint64](c)))
}

// SettingsSetVerbosity sets how much the engine logs.
func (c *Context) SettingsSetVerbosity(s Settings, value Verbosity) error {
	return call2(c, settingsSetVerbosity, s, value)
}

// SettingsGetVerbosity returns how much the engine logs.
func (c *Context) SettingsGetVerbosity(s Settings) (Verbosity, error) {
	return read[Verbosity](c, call2(c, settingsGetVerbosity, s, out[Verbosity](c)))
}

// SettingsSetBackend sets the source of randomness.
func (c *Context) SettingsSetBackend(s Settings, value Backend) error {
	return call2(c, settingsSetBackend, s, value)
}

// SettingsGetBackend returns the source of randomness.
func (c *Context) SettingsGetBackend(s Settings) (Backend, error) {
	return read[Backend](c, call2(c, settingsGetBackend, s, out[Backend](c)))
}

// SettingsSetNondeterminismStrictness sets what follows when replays disagree.
func (c *Context) SettingsSetNondeterminismStrictness(s Settings, value Strictness) error {
	return call2(c, settingsSetNondeterminismStrictness, s, value)
}

// SettingsGetNondeterminismStrictness returns what follows when replays disagree.
func (c *Context) SettingsGetNondeterminismStrictness(s Settings) (Strictness, error) {
	return read[Strictness](c, call2(c, settingsGetNondeterminismStrictness, s, out[Strictness](c)))
}

// SettingsSetPhases sets the phases that run.
func (c *Context) SettingsSetPhases(s Settings, value Phases) error {
	return call2(c, settingsSetPhases, s, value)
}

// SettingsGetPhases returns the phases that run.
func (c *Context) SettingsGetPhases(s Settings) (Phases, error) {
	return read[Phases](c, call2(c, settingsGetPhases, s, out[Phases](c)))
}

// SettingsSetSuppressHealthCheck sets the health checks that are off.
func (c *Context) SettingsSetSuppressHealthCheck(s Settings, value HealthChecks) error {
	return call2(c, settingsSetSuppressHealthCheck, s, value)
}

// SettingsGetSuppressHealthCheck returns the health checks that are off.
func (c *Context) SettingsGetSuppressHealthCheck(s Settings) (HealthChecks, error) {
	return read[HealthChecks](c, call2(c, settingsGetSuppressHealthCheck, s, out[HealthChecks](c)))
}

// SettingsSetDerandomize sets whether the seed derives from the database key.
func (c *Context) SettingsSetDerandomize(s Settings, value bool) error {
	return call2(c, settingsSetDerandomize, s, value)
}

// SettingsGetDerandomize reports whether the seed derives from the database key.
func (c *Context) SettingsGetDerandomize(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetDerandomize, s, out[bool](c)))
}

// SettingsSetPrintBlob sets whether a binding should print reproduction blobs.
func (c *Context) SettingsSetPrintBlob(s Settings, value bool) error {
	return call2(c, settingsSetPrintBlob, s, value)
}

// SettingsGetPrintBlob reports whether a binding should print reproduction blobs.
func (c *Context) SettingsGetPrintBlob(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetPrintBlob, s, out[bool](c)))
}

// SettingsSetReportMultipleFailures sets whether each origin gets a failure of its own.
func (c *Context) SettingsSetReportMultipleFailures(s Settings, value bool) error {
	return call2(c, settingsSetReportMultipleFailures, s, value)
}

// SettingsGetReportMultipleFailures reports whether each origin gets a failure of its own.
func (c *Context) SettingsGetReportMultipleFailures(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetReportMultipleFailures, s, out[bool](c)))
}

// SettingsSetStopOnFirstFailure sets whether generation ends at the first failure.
func (c *Context) SettingsSetStopOnFirstFailure(s Settings, value bool) error {
	return call2(c, settingsSetStopOnFirstFailure, s, value)
}

// SettingsGetStopOnFirstFailure reports whether generation ends at the first failure.
func (c *Context) SettingsGetStopOnFirstFailure(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetStopOnFirstFailure, s, out[bool](c)))
}

// SettingsSetShowStatistics sets whether the engine logs its statistics.
func (c *Context) SettingsSetShowStatistics(s Settings, value bool) error {
	return call2(c, settingsSetShowStatistics, s, value)
}

// SettingsGetShowStatistics reports whether the engine logs its statistics.
func (c *Context) SettingsGetShowStatistics(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetShowStatistics, s, out[bool](c)))
}

// SettingsSetUnboundedChoices sets whether a case may pass the limit of 2^20 choices.
func (c *Context) SettingsSetUnboundedChoices(s Settings, value bool) error {
	return call2(c, settingsSetUnboundedChoices, s, value)
}

// SettingsGetUnboundedChoices reports whether a case may pass the limit of 2^20 choices.
func (c *Context) SettingsGetUnboundedChoices(s Settings) (bool, error) {
	return read[bool](c, call2(c, settingsGetUnboundedChoices, s, out[bool](c)))
}
