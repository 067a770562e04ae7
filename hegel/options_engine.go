package hegel

import "github.com/purehegel/purehegel/hegel/ffi"

// set is the option for one of the engine's settings.
func set[V any](setter func(*ffi.Context, ffi.Settings, V) error, value V) Option {
	return Option{func(c *config) {
		c.setters = append(c.setters, func(ctx *ffi.Context, s ffi.Settings) error { return setter(ctx, s, value) })
	}}
}

// Cases sets how many cases must pass. Rejected ones do not count. The default is 100, or
// HEGEL_TEST_CASES.
func Cases(n int) Option {
	if n < 1 {
		return invalid("Cases(%d) would check nothing: give at least 1", n)
	}
	return set((*ffi.Context).SettingsSetTestCases, uint64(n))
}

// Seed makes the search the same on every run and platform. The default is a random seed,
// or HEGEL_SEED.
func Seed(seed uint64) Option {
	return set(func(c *ffi.Context, s ffi.Settings, seed uint64) error { return c.SettingsSetSeed(s, seed, true) }, seed)
}

// Derandomize derives the seed from the property's name, unless one is set. It is on
// by default on CI.
func Derandomize(on bool) Option { return set((*ffi.Context).SettingsSetDerandomize, on) }

// Database keeps failures in dir, to try them first next time. The default is
// .hegel/examples in the package's folder, or HEGEL_DATABASE, or none on CI. A folder that
// does not exist is created to be ignored by git.
func Database(dir string) Option {
	if dir == "" {
		return invalid("Database is empty: name a folder, or use NoDatabase")
	}
	return set((*ffi.Context).SettingsSetDatabase, &dir)
}

// NoDatabase neither reads nor saves failures.
func NoDatabase() Option { return set((*ffi.Context).SettingsSetDatabase, new("")) }

// Profile starts from the named profile of hegel.toml, or from one of the engine's own:
// "base", "development", "ci" or "workload".
func Profile(name string) Option {
	if name == "" {
		return invalid("Profile is empty: name one, or leave the option out")
	}
	return Option{func(c *config) { c.profile = name }}
}

// Statistics prints what the run exercised, as go test -v does.
func Statistics(on bool) Option { return set((*ffi.Context).SettingsSetShowStatistics, on) }

// ReportMultipleFailures gives each line that fails a report of its own. The search then
// goes on after a failure, unless [StopOnFirstFailure] is set as well.
func ReportMultipleFailures(on bool) Option {
	return set((*ffi.Context).SettingsSetReportMultipleFailures, on)
}

// StopOnFirstFailure ends the search at the first failure. It is on by default.
func StopOnFirstFailure(on bool) Option {
	return Option{func(c *config) {
		set((*ffi.Context).SettingsSetStopOnFirstFailure, on).apply(c)
		c.stopChosen = true
	}}
}

// PrintTokens puts replay tokens in reports. It is on by default, and is the engine's
// setting print_blob.
func PrintTokens(on bool) Option { return set((*ffi.Context).SettingsSetPrintBlob, on) }

// UnboundedChoices lifts the limit of 2^20 primitive draws in a case. A property that
// never stops drawing then exhausts memory.
func UnboundedChoices(on bool) Option { return set((*ffi.Context).SettingsSetUnboundedChoices, on) }

// A Level is how much the engine logs.
type Level uint32

// The levels of [Verbosity].
const (
	Normal  = Level(ffi.VerbosityNormal)  // notices only; the default
	Quiet   = Level(ffi.VerbosityQuiet)   // nothing, and no progress either
	Verbose = Level(ffi.VerbosityVerbose) // phases and cases
	Debug   = Level(ffi.VerbosityDebug)   // configuration and shrink passes
)

// Verbosity sets how much the engine writes to the test's log.
func Verbosity(level Level) Option {
	return set((*ffi.Context).SettingsSetVerbosity, ffi.Verbosity(level))
}

// A Phase is a part of a run.
type Phase uint32

// The phases, in order.
const (
	PhaseExplicit = Phase(ffi.PhaseExplicit) // each Example and Replay
	PhaseReuse    = Phase(ffi.PhaseReuse)    // saved failures
	PhaseGenerate = Phase(ffi.PhaseGenerate) // the search
	PhaseTarget   = Phase(ffi.PhaseTarget)   // climbing toward high scores
	PhaseShrink   = Phase(ffi.PhaseShrink)
)

// Phases runs only the given phases. A run in which they check nothing fails.
func Phases(phases ...Phase) Option {
	return set((*ffi.Context).SettingsSetPhases, ffi.Phases(union(phases)))
}

// A HealthCheck fails a run whose first cases show that it could not search well.
type HealthCheck uint32

// The health checks. Each counts until 10 cases have passed.
const (
	FilterTooMuch    = HealthCheck(ffi.CheckFilterTooMuch)        // 50 cases were rejected
	TooSlow          = HealthCheck(ffi.CheckTooSlow)              // 30 seconds have gone by
	CasesTooLarge    = HealthCheck(ffi.CheckTestCasesTooLarge)    // 20 cases drew too much
	LargeInitialCase = HealthCheck(ffi.CheckLargeInitialTestCase) // the simplest case has 2^19 draws
)

// SuppressHealthChecks turns off these checks and no others. Suppressing [CasesTooLarge]
// implies [UnboundedChoices].
func SuppressHealthChecks(checks ...HealthCheck) Option {
	return set((*ffi.Context).SettingsSetSuppressHealthCheck, ffi.HealthChecks(union(checks)))
}

func union[F ~uint32](flags []F) (all F) {
	for _, flag := range flags {
		all |= flag
	}
	return all
}

// A Strictness is what follows when a case does not do the same each time it runs.
type Strictness uint32

// The levels of [Nondeterminism].
const (
	Tolerate = Strictness(ffi.StrictnessQuiet) // repeat cases to be sure of them; the default
	Warn     = Strictness(ffi.StrictnessWarn)  // the same, with a line in the log
	Forbid   = Strictness(ffi.StrictnessError) // fail the test
)

// Nondeterminism sets how strict to be with a flaky property.
func Nondeterminism(s Strictness) Option {
	return set((*ffi.Context).SettingsSetNondeterminismStrictness, ffi.Strictness(s))
}

// URandom takes every choice from the operating system, which Antithesis can steer. It is
// far slower and ignores the seed. It is the engine's setting backend.
func URandom(on bool) Option {
	if on {
		return set((*ffi.Context).SettingsSetBackend, ffi.BackendURandom)
	}
	return set((*ffi.Context).SettingsSetBackend, ffi.BackendDefault)
}
