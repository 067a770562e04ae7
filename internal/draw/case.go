// Package draw is one execution of a property: its streams of draws, and how it ends.
//
// A [Case] has a root [Stream], and one more for each goroutine that draws. A stream
// takes its primitive draws from the engine or from a tape. Everything above it, the
// generators included, is the same for both.
//
// A case that cannot go on unwinds the calling goroutine, with a panic if one of our
// guards will catch it and with [runtime.Goexit] if not. The outcome is recorded first,
// so user code that recovers the panic changes nothing.
package draw

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
	"github.com/purehegel/purehegel/internal/steer"
	"github.com/purehegel/purehegel/internal/tape"
)

// An Outcome is how a case ended.
type Outcome uint32

// The outcomes. The first one reached stands, except that Misused replaces Failed.
const (
	Passed   Outcome = iota
	Rejected         // by an assumption, a filter or Skip
	Overrun          // the source had no more choices
	Failed
	Misused // the library was called wrongly: neither a bug to shrink nor a pass
)

// A Host is what the cases of one property share.
type Host struct {
	// Package is where printed values will be pasted.
	Package string
	// Unbounded is whether the engine's limit on choices is lifted.
	Unbounded bool
	// Late is told of a failure or a draw after its case had passed. It may end the goroutine.
	Late func(at stack.Spot, what string)
}

// A Setup says how to run one case.
type Setup struct {
	*Host
	// Capture asks for logs, call sites, and values as they were drawn.
	Capture bool
	// Echo, if set, sees each entry as it happens. It needs Capture.
	Echo func(journal.Entry)
	// Portable has pools and machines decide by plain draws, as they must on a tape.
	Portable bool
	// Age is the case's number in its search. Input starts small and grows with it, so that
	// a bug is first met in a case that is quick to shrink. It must be 0 in a replay.
	Age int
	// Quick is whether the property takes only microseconds.
	Quick bool
	// Known is the origin of a failure whose message is on record already.
	Known string
}

// A Case is one execution of a property. Its methods are safe from any goroutine.
type Case struct {
	Setup
	Root Stream

	outcome     atomic.Uint32
	forked      atomic.Bool
	unspellable atomic.Bool
	open        atomic.Bool

	mu       sync.Mutex // taken after a stream's, and never for an ordinary draw
	cleaning bool
	spoiled  bool     // the engine has ended the case, and will ignore a failure
	verdict  *Verdict // set with the outcome
	forks    []*Stream
	handles  []freer
}

// A Verdict is what decided a case's outcome.
type Verdict struct {
	Site *stack.Frame
	// Message is the failure, misuse or reason for rejection. A failure's may be empty
	// if its origin was Known.
	Message string
	// Origin identifies a failure.
	Origin string
	// Panic is the value that the case panicked with, if it did.
	Panic any
	// Open is whether a failure came amid a machine, loop or generator, or on another
	// goroutine. Without it, the case would have made more choices.
	Open bool
	// Interrupted lists the user's calls that were under way at a captured failure.
	Interrupted []*stack.Frame
}

type freer interface{ free(*ffi.Context) }

// A Result is what a closed case leaves.
type Result struct {
	Outcome Outcome
	Verdict
	Entries      []journal.Entry
	Observations []stats.Observation
	Histories    []stats.History
	// Choices counts the root stream's primitive draws.
	Choices int
	// Spellable is whether the outermost draws and steps tell the whole case.
	Spellable bool
	// Spoiled is whether the engine ended the case.
	Spoiled bool
}

// UseEngine has c draw from tc, through ctx, until it is closed. spare is room for entries.
func (c *Case) UseEngine(ctx *ffi.Context, tc ffi.TestCase, spare []journal.Entry) {
	s := &c.Root
	s.c, s.ctx, s.tc, s.entries = c, ctx, tc, spare[:0]
	// This draw also keeps the engine from taking a case without choices for a
	// property without input, and ending the run.
	var seed steer.Seed
	drawn, err := ctx.GenerateBytes(tc, uint64(len(seed)), uint64(len(seed)))
	copy(seed[:], drawn)
	if err != nil {
		s.halt = c.engineStopped(err, stack.Unknown)
	}
	s.plan = steer.New(seed)
}

// UseTape has c draw from t.
func (c *Case) UseTape(t *tape.Tape) {
	c.Root.c, c.Root.tape, c.Portable = c, t, true
	t.Record.Bytes(steer.PlainSeed[:]) // the seed that UseEngine will draw
}

// Outcome returns how the case stands so far.
func (c *Case) Outcome() Outcome { return Outcome(c.outcome.Load()) }

// conclude reports whether outcome counts. Whatever follows a rejection or an overrun
// is put down to the unwinding, except that a cleanup can still fail a rejected case.
func (c *Case) conclude(outcome Outcome, verdict Verdict) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch was := c.Outcome(); {
	case was == Passed,
		was == Failed && outcome == Misused,
		was == Rejected && outcome >= Failed && c.cleaning && !c.spoiled:
		c.outcome.Store(uint32(outcome))
		c.verdict = new(verdict)
		return true
	default:
		return was == outcome
	}
}

const engineGaveUp = "a draw that the engine gave up on"

// engineStopped records an error from the engine, and returns the stream's new state.
func (c *Case) engineStopped(err error, site *stack.Frame) halt {
	outcome, message := Misused, err.Error()
	switch {
	case errors.Is(err, ffi.ErrStopTest):
		outcome, message = Overrun, ""
	case errors.Is(err, ffi.ErrAssume):
		outcome, message = Rejected, engineGaveUp
	}
	c.conclude(outcome, Verdict{Site: site, Message: message})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spoiled = true
	return dead
}

// Unspellable says that an explicit example could not stand for this case.
func (c *Case) Unspellable() {
	if c.Capture {
		c.unspellable.Store(true)
	}
}

// LeaveOpen says that the case may draw at any later point, whatever its source code shows.
func (c *Case) LeaveOpen() { c.open.Store(true) }

// BeginCleanups lets the root stream draw again after the body has stopped.
func (c *Case) BeginCleanups() {
	c.Root.mu.Lock()
	defer c.Root.mu.Unlock()
	if c.Root.halt == stopped {
		c.Root.halt = running
	}
	c.Root.depth = 0
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cleaning = true
}

// own has the case free h. The caller holds a running stream's lock.
func (c *Case) own(h freer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handles = append(c.handles, h)
}

// Entries returns what has happened so far, if the case is still open.
func (c *Case) Entries() (entries []journal.Entry, open bool) {
	c.eachStream(func(s *Stream) { entries, open = appendSection(entries, s, 0), s.halt != closed })
	return entries, open
}

// Close ends the case and frees what it owns. From then on no goroutine can reach the
// engine through it, so the caller may complete and free the root handle.
func (c *Case) Close(r *Result) {
	c.eachStream(func(s *Stream) {
		s.halt = closed
		if s == &c.Root {
			*r = Result{Entries: s.entries, Observations: s.observations, Histories: s.histories, Choices: s.choices}
		} else {
			r.Entries = appendSection(r.Entries, s, 0)
			r.Observations = append(r.Observations, s.observations...)
			r.Histories = append(r.Histories, s.histories...)
			s.freeClone()
		}
		s.entries = nil
	})
	// Only a stream that is open changes the case, so there is no need for its lock now.
	for _, h := range c.handles {
		h.free(c.Root.ctx.Queue())
	}
	if r.Outcome, r.Spellable, r.Spoiled = c.Outcome(), !c.unspellable.Load(), c.spoiled; r.Outcome != Passed {
		r.Verdict = *c.verdict
	}
}
