package hegel

import (
	"github.com/purehegel/purehegel/internal/runner"
	"github.com/purehegel/purehegel/internal/settings"
)

// This file has the options for the settings that every Hegel library shares.

// Cases sets how many cases must pass. Rejected ones do not count. The default is 100, or
// HEGEL_TEST_CASES.
func Cases(n int) Option {
	if n < 1 {
		return invalid("Cases(%d) would check nothing: give at least 1", n)
	}
	return set(func(s *settings.Settings) { s.Cases = n })
}

// Seed makes the search the same on every run and platform, as long as the source of the code
// under test is the same: see [Literals]. The default is a random seed, or HEGEL_SEED.
func Seed(seed uint64) Option {
	return set(func(s *settings.Settings) { s.Seed, s.HasSeed = seed, true })
}

// Derandomize derives the seed from the property's name, unless one is set. It is on
// by default on CI.
func Derandomize(on bool) Option { return set(func(s *settings.Settings) { s.Derandomize = on }) }

// Database keeps failures in dir, to try them first next time. The default is
// .hegel/examples in the package's folder, or HEGEL_DATABASE, or none on CI. A folder that
// does not exist is created to be ignored by git.
func Database(dir string) Option {
	if dir == "" {
		return invalid("Database is empty: name a folder, or use NoDatabase")
	}
	return set(func(s *settings.Settings) { s.Database = dir })
}

// NoDatabase neither reads nor saves failures.
func NoDatabase() Option { return set(func(s *settings.Settings) { s.Database = "" }) }

// Profile starts from the named profile of hegel.toml, or from a built-in one: "base",
// "development", "ci" or "workload".
func Profile(name string) Option {
	if name == "" {
		return invalid("Profile is empty: name one, or leave the option out")
	}
	return Option{func(p *runner.Property) { p.Profile = name }}
}

// Statistics prints what the run exercised, as go test -v does.
func Statistics(on bool) Option { return set(func(s *settings.Settings) { s.Statistics = on }) }

// ReportMultipleFailures gives each line that fails a report of its own. The search then
// goes on after a failure, unless [StopOnFirstFailure] is set as well.
func ReportMultipleFailures(on bool) Option {
	return set(func(s *settings.Settings) { s.ReportMultiple = on })
}

// StopOnFirstFailure ends the run at the first failure. It is on by default. If it is off, every
// example, every saved failure and the whole search are run.
func StopOnFirstFailure(on bool) Option {
	return set(func(s *settings.Settings) { s.StopOnFirst, s.StopOnFirstChosen = on, true })
}

// PrintTokens puts replay tokens in reports. It is on by default, and is the setting print_blob.
func PrintTokens(on bool) Option { return set(func(s *settings.Settings) { s.PrintTokens = on }) }

// UnboundedChoices lifts the limit of 2^20 primitive draws in a case. A property that
// never stops drawing then exhausts memory.
func UnboundedChoices(on bool) Option { return set(func(s *settings.Settings) { s.Unbounded = on }) }

// A Level is how much a run logs.
type Level uint32

// The levels of [Verbosity].
const (
	Normal  = Level(settings.Normal)  // notices only; the default
	Quiet   = Level(settings.Quiet)   // nothing, and no progress either
	Verbose = Level(settings.Verbose) // the engine's phases and cases
	Debug   = Level(settings.Debug)   // the engine's configuration and shrink passes
)

// Verbosity sets how much is written to the test's log.
func Verbosity(level Level) Option {
	if level > Debug {
		return invalid("an option is wrong: Verbosity(%d) is none of the constants of that type", level)
	}
	return set(func(s *settings.Settings) { s.Verbosity = settings.Verbosity(level) })
}

// A Phase is a part of a run.
type Phase uint32

// The phases, in order.
const (
	PhaseExplicit = Phase(settings.PhaseExplicit) // each Example and Replay
	PhaseReuse    = Phase(settings.PhaseReuse)    // saved failures
	PhaseGenerate = Phase(settings.PhaseGenerate) // the search
	PhaseTarget   = Phase(settings.PhaseTarget)   // climbing toward high scores
	PhaseShrink   = Phase(settings.PhaseShrink)
)

// Phases runs only the given phases. A run in which they check nothing fails.
func Phases(phases ...Phase) Option {
	all := settings.Phases(union(phases))
	return set(func(s *settings.Settings) { s.Phases = all })
}

// A HealthCheck fails a run whose first cases show that it could not search well.
type HealthCheck uint32

// The health checks. Each applies until 10 cases have passed.
const (
	FilterTooMuch    = HealthCheck(settings.FilterTooMuch)    // the first 50 cases were all rejected
	TooSlow          = HealthCheck(settings.TooSlow)          // 30 seconds have gone by
	CasesTooLarge    = HealthCheck(settings.CasesTooLarge)    // 20 cases drew too much
	LargeInitialCase = HealthCheck(settings.LargeInitialCase) // the simplest case has 2^19 draws
)

// SuppressHealthChecks turns off these checks and no others. Suppressing [CasesTooLarge]
// implies [UnboundedChoices].
func SuppressHealthChecks(checks ...HealthCheck) Option {
	all := settings.HealthChecks(union(checks))
	return set(func(s *settings.Settings) { s.Suppressed = all })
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
	Tolerate = Strictness(settings.Tolerate) // repeat cases to be sure of them; the default
	Warn     = Strictness(settings.Warn)     // the same, with a line in the log
	Forbid   = Strictness(settings.Forbid)   // fail the test
)

// Nondeterminism sets how strict to be with a flaky property.
func Nondeterminism(s Strictness) Option {
	if s > Forbid {
		return invalid("an option is wrong: Nondeterminism(%d) is none of the constants of that type", s)
	}
	return set(func(all *settings.Settings) { all.Strictness = settings.Strictness(s) })
}

// URandom has the engine generate every case, and take its choices from the operating system,
// which Antithesis can steer. It is far slower and ignores the seed. Without the engine, it
// only picks a random seed. It is the setting backend.
func URandom(on bool) Option { return set(func(s *settings.Settings) { s.URandom = on }) }
