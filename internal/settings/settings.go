// Package settings resolves a property's settings without loading the engine. Options
// beat HEGEL_* variables, which beat hegel.toml, which beats the built-in profiles.
//
// For the settings that the engine also has, the rules are the engine's, so that one
// hegel.toml means the same to every Hegel library.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Phases is a set of the phases of a run.
type Phases uint32

// The phases have the engine's bit values.
const (
	PhaseExplicit Phases = 1 << iota
	PhaseReuse
	PhaseGenerate
	PhaseTarget
	PhaseShrink

	allPhases = PhaseExplicit | PhaseReuse | PhaseGenerate | PhaseTarget | PhaseShrink
)

// HealthChecks is a set of health checks.
type HealthChecks uint32

// The health checks have the engine's bit values.
const (
	FilterTooMuch HealthChecks = 1 << iota
	TooSlow
	CasesTooLarge
	LargeInitialCase

	allHealthChecks = FilterTooMuch | TooSlow | CasesTooLarge | LargeInitialCase
)

// Verbosity is how much a run logs.
type Verbosity uint32

// The levels of verbosity have the engine's values.
const (
	Normal Verbosity = iota
	Quiet
	Verbose
	Debug
)

// Strictness is what follows when a case does not do the same each time it runs.
type Strictness uint32

// The levels of strictness have the engine's values.
const (
	Tolerate Strictness = iota
	Warn
	Forbid
)

// Engine is how much a run depends on the engine.
type Engine uint32

// These are the values auto, required, only and off of HEGEL_ENGINE.
const (
	EngineAuto Engine = iota
	EngineRequired
	EngineOnly
	EngineOff
)

// MaxWorkers is the largest valid value of [Settings.Workers].
const MaxWorkers = 1024

// Settings are the settings of one property.
type Settings struct {
	Cases       int
	Seed        uint64 // Seed has a meaning only if HasSeed is true.
	HasSeed     bool
	Derandomize bool
	Database    string // Database is the folder as it was given, or "" for none.
	Phases      Phases
	Suppressed  HealthChecks
	Verbosity   Verbosity
	Strictness  Strictness

	Statistics     bool
	PrintTokens    bool
	ReportMultiple bool
	Unbounded      bool // Unbounded is also true if CasesTooLarge is suppressed.
	URandom        bool

	// StopOnFirst defaults to the opposite of ReportMultiple. An option that sets it
	// must set StopOnFirstChosen too.
	StopOnFirst       bool
	StopOnFirstChosen bool

	// The engine has none of the remaining settings, so hegel.toml cannot hold them.
	Workers     int
	Duration    time.Duration
	CaseTimeout time.Duration
	ShrinkTime  time.Duration
	// ChildProcesses is whether a test may run its binary again.
	ChildProcesses bool
	// Observe is the folder that HEGEL_OBSERVE names, or "".
	Observe    string
	Synctest   bool
	Echo       bool
	Engine     Engine
	Literals   bool
	Replay     string // Replay is the text of HEGEL_REPLAY, which is not checked.
	Antithesis bool   // Antithesis reports whether ANTITHESIS_OUTPUT_DIR is set.
}

var defaultDatabase = filepath.Join(".hegel", "examples")

// Resolve returns the settings of the named profile, or of the default one for "", after
// it has applied the variables and then the options. It does not check what options set.
//
// The first call finds and reads hegel.toml. Every call reads the variables. Resolve is
// safe for concurrent use.
func Resolve(profile string, options []func(*Settings)) (Settings, error) {
	f, err := processFile()
	if err != nil {
		return Settings{}, wrong(err)
	}
	s := Settings{
		Cases: 100, Database: defaultDatabase, Phases: allPhases,
		PrintTokens: true, StopOnFirst: true, Workers: 1, Literals: true, ShrinkTime: 5 * time.Minute, ChildProcesses: true,
	}
	_, s.Antithesis = os.LookupEnv("ANTITHESIS_OUTPUT_DIR")
	if err := f.applyProfile(&s, profile); err != nil {
		return Settings{}, wrong(err)
	}
	if err := applyVariables(&s); err != nil {
		return Settings{}, wrong(err)
	}
	for _, option := range options {
		option(&s)
	}
	if s.ReportMultiple && !s.StopOnFirstChosen {
		// Other bugs would otherwise be found only by accident, while shrinking the first.
		s.StopOnFirst = false
	}
	s.Unbounded = s.Unbounded || s.Suppressed&CasesTooLarge != 0
	return s, nil
}

func wrong(err error) error { return fmt.Errorf("the settings are wrong: %w", err) }
