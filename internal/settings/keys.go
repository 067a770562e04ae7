package settings

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"time"
)

// A change sets one setting to a value that has been checked.
type change func(*Settings)

// A key is one setting as the user writes it. Its functions return an error whose text
// says what a valid value is.
type key struct {
	name         string // name is "" if hegel.toml cannot hold the setting.
	variable     string // variable is "" if no variable can hold it.
	fromFile     func(*node) (change, error)
	fromVariable func(string) (change, error)
}

func define[V any](name, variable string, form syntax[V], set func(*Settings, V)) key {
	checked := func(value V, ok bool, want string) (change, error) {
		if !ok {
			return nil, errors.New(want)
		}
		return func(s *Settings) { set(s, value) }, nil
	}
	return key{
		name:     name,
		variable: variable,
		fromFile: func(n *node) (change, error) {
			value, ok := form.fromFile(n)
			return checked(value, ok, form.wantInFile)
		},
		fromVariable: func(text string) (change, error) {
			value, ok := form.fromVariable(text)
			return checked(value, ok, form.wantInVariable)
		},
	}
}

// keys returns every setting. The table is built at its first use, and not on import.
var keys = sync.OnceValue(func() []key {
	verbosity := oneOf(words[Verbosity]{{"quiet", Quiet}, {"normal", Normal}, {"verbose", Verbose}, {"debug", Debug}})
	strictness := oneOf(words[Strictness]{{"quiet", Tolerate}, {"warn", Warn}, {"error", Forbid}})
	backend := oneOf(words[bool]{{"default", false}, {"urandom", true}})
	phases := setOf(0, words[Phases]{
		{"explicit", PhaseExplicit}, {"reuse", PhaseReuse}, {"generate", PhaseGenerate}, {"target", PhaseTarget}, {"shrink", PhaseShrink},
	})
	checks := setOf(allHealthChecks, words[HealthChecks]{
		{"filter_too_much", FilterTooMuch}, {"too_slow", TooSlow},
		{"test_cases_too_large", CasesTooLarge}, {"large_initial_test_case", LargeInitialCase},
	})
	engine := oneOf(words[Engine]{{"auto", EngineAuto}, {"required", EngineRequired}, {"only", EngineOnly}, {"off", EngineOff}})
	return []key{
		define("test_cases", "HEGEL_TEST_CASES", count, func(s *Settings, n uint64) { s.Cases = int(min(n, math.MaxInt)) }),
		define("seed", "HEGEL_SEED", optionalSeed, func(s *Settings, v seed) { s.Seed, s.HasSeed = v.value, v.set }),
		define("derandomize", "HEGEL_DERANDOMIZE", boolean, func(s *Settings, on bool) { s.Derandomize = on }),
		define("database", "HEGEL_DATABASE", folder, func(s *Settings, dir string) { s.Database = dir }),
		define("phases", "HEGEL_PHASES", phases, func(s *Settings, v Phases) { s.Phases = v }),
		define("suppress_health_check", "HEGEL_SUPPRESS_HEALTH_CHECK", checks, func(s *Settings, v HealthChecks) { s.Suppressed = v }),
		define("verbosity", "HEGEL_VERBOSITY", verbosity, func(s *Settings, v Verbosity) { s.Verbosity = v }),
		define("nondeterminism_strictness", "HEGEL_NONDETERMINISM_STRICTNESS", strictness, func(s *Settings, v Strictness) { s.Strictness = v }),
		define("show_statistics", "", boolean, func(s *Settings, on bool) { s.Statistics = on }),
		// In the engine, HEGEL_STATISTICS=0 does not turn off what the file turned on.
		define("", "HEGEL_STATISTICS", anythingButZero, func(s *Settings, on bool) { s.Statistics = s.Statistics || on }),
		define("print_blob", "HEGEL_PRINT_BLOB", boolean, func(s *Settings, on bool) { s.PrintTokens = on }),
		define("report_multiple_failures", "HEGEL_REPORT_MULTIPLE_FAILURES", boolean, func(s *Settings, on bool) { s.ReportMultiple = on }),
		define("stop_on_first_failure", "HEGEL_STOP_ON_FIRST_FAILURE", boolean, func(s *Settings, on bool) { s.StopOnFirst, s.StopOnFirstChosen = on, true }),
		define("unbounded_choices", "HEGEL_UNBOUNDED_CHOICES", boolean, func(s *Settings, on bool) { s.Unbounded = on }),
		define("backend", "HEGEL_BACKEND", backend, func(s *Settings, on bool) { s.URandom = on }),

		define("", "HEGEL_WORKERS", workers, func(s *Settings, n int) { s.Workers = n }),
		define("", "HEGEL_DURATION", positiveTime("90s"), func(s *Settings, d time.Duration) { s.Duration = d }),
		define("", "HEGEL_CASE_TIMEOUT", positiveTime("2s"), func(s *Settings, d time.Duration) { s.CaseTimeout = d }),
		define("", "HEGEL_SHRINK_TIME", positiveTime("30s"), func(s *Settings, d time.Duration) { s.ShrinkTime = d }),
		define("", "HEGEL_CHILD_PROCESSES", goBoolean, func(s *Settings, on bool) { s.ChildProcesses = on }),
		define("", "HEGEL_SYNCTEST", goBoolean, func(s *Settings, on bool) { s.Synctest = on }),
		define("", "HEGEL_ECHO", goBoolean, func(s *Settings, on bool) { s.Echo = on }),
		define("", "HEGEL_LITERALS", goBoolean, func(s *Settings, on bool) { s.Literals = on }),
		define("", "HEGEL_ENGINE", engine, func(s *Settings, v Engine) { s.Engine = v }),
	}
})

// applyVariables applies each variable that is not empty.
func applyVariables(s *Settings) error {
	for _, k := range keys() {
		if k.variable == "" {
			continue
		}
		text := os.Getenv(k.variable)
		if text == "" {
			continue
		}
		apply, err := k.fromVariable(text)
		if err != nil {
			return fmt.Errorf("%s is %q, but must be %w", k.variable, text, err)
		}
		apply(s)
	}
	s.Replay, s.Observe = os.Getenv("HEGEL_REPLAY"), os.Getenv("HEGEL_OBSERVE")
	return nil
}
