package hegel

import (
	"context"
	"io"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/runner"
	"github.com/purehegel/purehegel/internal/settings"
)

// An Option configures a property. Options beat HEGEL_* variables, which beat hegel.toml,
// which beats the profile. Of two that set the same thing, the later one wins.
type Option struct{ apply func(*runner.Property) }

// invalid is the option that a bad argument gives.
func invalid(format string, args ...any) Option {
	misuse := draw.Misusef(format, args...)
	return Option{func(p *runner.Property) { p.Misuse = misuse }}
}

// set is the option that changes a setting.
func set(change func(*settings.Settings)) Option {
	return Option{func(p *runner.Property) { p.Settings = append(p.Settings, change) }}
}

// Name keys the property's saved failures and replay tokens, in place of its test's name.
// They then survive renaming or moving the test. No two properties should share a name.
func Name(name string) Option {
	if name == "" {
		return invalid("Name is empty: give a name, or leave the option out")
	}
	return Option{func(p *runner.Property) { p.Name = name }}
}

// Workers searches on n goroutines, which share the count of cases exactly. The first
// failure stops the rest, and is shrunk alone. The property must be safe to run in
// parallel with itself. The default is 1, or HEGEL_WORKERS.
//
// With -race, cases run one at a time, so that a race can be blamed on the right one.
func Workers(n int) Option {
	if n < 1 || n > settings.MaxWorkers {
		return invalid("Workers(%d): the number must be from 1 to %d", n, settings.MaxWorkers)
	}
	return set(func(s *settings.Settings) { s.Workers = n })
}

// Duration searches for the time d in place of a count of cases. Shrinking takes its own
// time. HEGEL_DURATION does the same for every property without this option, [Cases] or not.
func Duration(d time.Duration) Option {
	if d <= 0 {
		return invalid("Duration(%v) would check nothing: give a positive time", d)
	}
	return set(func(s *settings.Settings) { s.Duration = d })
}

// ShrinkTime is the most time to spend on shrinking and explaining one failure. The report then
// shows the best input so far. The default is five minutes, or HEGEL_SHRINK_TIME.
func ShrinkTime(d time.Duration) Option {
	if d <= 0 {
		return invalid("ShrinkTime(%v) leaves no time: give a positive time, or leave PhaseShrink out of Phases", d)
	}
	return set(func(s *settings.Settings) { s.ShrinkTime = d })
}

// ChildProcesses lets [Test] run the test binary again, to shrink a case that hangs, kills its
// process or has a data race. A child repeats TestMain and the set-up of the test, so turn this
// off if those must not run twice at the same time. It is on by default, or as
// HEGEL_CHILD_PROCESSES says.
func ChildProcesses(on bool) Option { return set(func(s *settings.Settings) { s.ChildProcesses = on }) }

// CaseTimeout fails a case that takes longer than d of real time. Its context is cancelled and
// its cleanups run, but Go cannot stop its goroutines, so [Test] shrinks it in a child process.
// Without one, shrinking stops at a case that keeps running, since that would slow down the others.
// The default is no limit, or HEGEL_CASE_TIMEOUT.
func CaseTimeout(d time.Duration) Option {
	if d <= 0 {
		return invalid("CaseTimeout(%v) would fail every case: give a positive time", d)
	}
	return set(func(s *settings.Settings) { s.CaseTimeout = d })
}

// Synctest runs each case in its own [testing/synctest] bubble, where time is virtual. A
// deadlock there, or a goroutine that is still blocked when the case ends, is a failure. A goroutine
// that waits for a mutex counts as blocked only under go tool interleave; elsewhere use [CaseTimeout].
// It needs a [*testing.T]. HEGEL_SYNCTEST=1 does the same for every property that has one.
func Synctest() Option { return Option{func(p *runner.Property) { p.Synctest = true }} }

// Echo prints every draw, step and log to standard error, or to the [Output], as it
// happens. That shows the input that kills a process. HEGEL_ECHO=1 does the same.
func Echo() Option { return set(func(s *settings.Settings) { s.Echo = true }) }

// Literals lets the search use the strings and numbers that are written in the code under
// test. Real paths and addresses can turn up among them. It is on by default, or as
// HEGEL_LITERALS says. Where the source cannot be found, the search goes without.
func Literals(on bool) Option { return set(func(s *settings.Settings) { s.Literals = on }) }

// An EngineUse is how much of a search the engine generates.
type EngineUse uint32

// The values for [Engine].
const (
	// EngineAuto has the engine generate √n of n cases, and Go the rest. Where the engine
	// is not available, Go generates them all. It is the default.
	EngineAuto = EngineUse(settings.EngineAuto)
	// EngineRequired is like EngineAuto, but fails the test if the engine is not available.
	EngineRequired = EngineUse(settings.EngineRequired)
	// EngineOnly has the engine generate every case. That is slower, and does not aim at
	// boundaries, long input or related values.
	EngineOnly = EngineUse(settings.EngineOnly)
	// EngineOff neither downloads nor loads the engine. Go generates and shrinks every case. A
	// grammar, and a failure that was stored in format 1, then fail the test.
	EngineOff = EngineUse(settings.EngineOff)
)

// Engine sets how much a run depends on the engine, as HEGEL_ENGINE does.
func Engine(use EngineUse) Option {
	if use > EngineOff {
		return invalid("an option is wrong: Engine(%d) is none of the constants of that type", use)
	}
	return set(func(s *settings.Settings) { s.Engine = settings.Engine(use) })
}

// Context stops the run between cases once ctx is done. A failure that is being shrunk is
// reported as it stands. Each case's [T.Context] has the values of ctx.
func Context(ctx context.Context) Option {
	if ctx == nil {
		return invalid("Context is nil: give a context, or leave the option out")
	}
	return Option{func(p *runner.Property) { p.Context = ctx }}
}

// Output gives [Run] a place for progress, statistics and the engine's log. A test has
// its own log, and sends only [Echo] here.
func Output(w io.Writer) Option { return Option{func(p *runner.Property) { p.Output = w }} }
