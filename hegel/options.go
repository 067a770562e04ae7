package hegel

import (
	"context"
	"io"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/token"
)

// An Option configures a property. Options beat HEGEL_* variables, which beat hegel.toml,
// which beats the profile. Of two that set the same thing, the later one wins.
type Option struct{ apply func(*config) }

// A config is what options and our own variables chose. Zero values mean that nothing was.
type config struct {
	misuse     *draw.Misuse
	setters    []func(*ffi.Context, ffi.Settings) error
	profile    string
	stopChosen bool
	name       string
	examples   []example
	replays    []replay

	workers     int
	duration    time.Duration
	caseTimeout time.Duration
	synctest    bool
	echo        bool
	ctx         context.Context
	output      io.Writer
}

// invalid is the option that a bad argument gives.
func invalid(format string, args ...any) Option {
	misuse := draw.Misusef(format, args...)
	return Option{func(c *config) { c.misuse = misuse }}
}

// Name keys the property's saved failures and replay tokens, in place of its test's name.
// They then survive renaming or moving the test. No two properties should share a name.
func Name(name string) Option {
	if name == "" {
		return invalid("Name is empty: give a name, or leave the option out")
	}
	return Option{func(c *config) { c.name = name }}
}

const maxWorkers = 1024

// Workers searches on n goroutines, which share the count of cases exactly. The first
// failure stops the rest, and is shrunk alone. The property must be safe to run in
// parallel with itself. The default is 1, or HEGEL_WORKERS.
func Workers(n int) Option {
	if n < 1 || n > maxWorkers {
		return invalid("Workers(%d): the number must be from 1 to %d", n, maxWorkers)
	}
	return Option{func(c *config) { c.workers = n }}
}

// Duration searches for the time d in place of a count of cases. Shrinking takes its own
// time. HEGEL_DURATION does the same for every property without this option, [Cases] or not.
func Duration(d time.Duration) Option {
	if d <= 0 {
		return invalid("Duration(%v) would check nothing: give a positive time", d)
	}
	return Option{func(c *config) { c.duration = d }}
}

// CaseTimeout fails a case that takes longer than d of real time, and shrinks it like any
// other. Its context is cancelled and its cleanups run, but Go cannot stop its goroutines.
// The default is no limit, or HEGEL_CASE_TIMEOUT.
func CaseTimeout(d time.Duration) Option {
	if d <= 0 {
		return invalid("CaseTimeout(%v) would fail every case: give a positive time", d)
	}
	return Option{func(c *config) { c.caseTimeout = d }}
}

// Synctest runs each case in its own [testing/synctest] bubble, where time is virtual. A
// deadlock there, or a goroutine that is still blocked when the case ends, is a failure.
// It needs a [*testing.T]. HEGEL_SYNCTEST=1 does the same for every property that has one.
func Synctest() Option { return Option{func(c *config) { c.synctest = true }} }

// Echo prints every draw, step and log to standard error, or to the [Output], as it
// happens. That shows the input that kills a process. HEGEL_ECHO=1 does the same.
func Echo() Option { return Option{func(c *config) { c.echo = true }} }

// Context stops the run between cases once ctx is done. A failure that is being shrunk is
// reported as it stands. Each case's [T.Context] has the values of ctx.
func Context(ctx context.Context) Option {
	if ctx == nil {
		return invalid("Context is nil: give a context, or leave the option out")
	}
	return Option{func(c *config) { c.ctx = ctx }}
}

// Output gives [Run] a place for progress, statistics and the engine's log. A test has
// its own log, and sends only [Echo] here.
func Output(w io.Writer) Option { return Option{func(c *config) { c.output = w }} }

type example struct {
	site   *stack.Frame
	values []any
	open   bool
}

// Example runs one explicit case before the search. values are those of its outermost
// draws, in order, counting [T.Chance] and the number of iterations of each [T.Loop]. A
// constant converts as Go would convert it, so 3 serves for an int64. The generators'
// bounds do not apply. A wrong type or number of values is a usage error.
//
// A failure's report has the call that keeps it, ready to paste.
func Example(values ...any) Option {
	e := example{site: stack.Locate().Line, values: values}
	if last := len(values) - 1; last >= 0 {
		if _, e.open = values[last].(andMore); e.open {
			e.values = values[:last]
		}
	}
	return Option{func(c *config) { c.examples = append(c.examples, e) }}
}

type andMore bool

// AndMore, as the last value of an [Example], lets the property make more draws, which
// take their simplest values. A report adds it where the failure came before other draws.
const AndMore andMore = true

// Step is a value for [Example]: one step of [T.Steps], with the values of its rule's draws.
func Step(rule string, values ...any) any { return draw.Step{Rule: rule, Values: values} }

type replay struct {
	token.Token
	site *stack.Frame // nil for HEGEL_REPLAY
}

// Replay runs the case of a report's token before the search. "@" and a path reads the
// token from a file. A token holds the generators' raw choices, so once the property draws
// differently it no longer fits, and the test fails to say so. Prefer [Example].
func Replay(text string) Option {
	t, err := token.Read(text)
	if err != nil {
		return invalid("Replay cannot use its token: %v", err)
	}
	r := replay{t, stack.Locate().Line}
	return Option{func(c *config) { c.replays = append(c.replays, r) }}
}
