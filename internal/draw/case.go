// Package draw runs a property once, on one source of choices.
//
// A [Case] has a root [Stream], and one more for each goroutine that draws. Generators ask a
// stream for choices. The stream gets them from its source, and keeps a record of them and a
// journal of what the property did.
//
// A case that cannot go on unwinds the calling goroutine: with a panic if one of our guards
// will catch it, and otherwise with [runtime.Goexit]. The outcome is set first, so user code
// that recovers the panic cannot change it.
package draw

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/slab"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

// An Outcome is how a case ended.
type Outcome uint32

// The outcomes. A later one in this list replaces an earlier one, except that nothing
// replaces the outcome that the source gave by stopping the case.
const (
	Passed       Outcome = iota
	Rejected             // by an assumption, a filter or Skip
	Overrun              // the source had no more choices
	Inconclusive         // a check or the scheduler gave up, so it neither passes nor fails
	Failed
	Misused // the library was called wrongly, which is neither a bug to shrink nor a pass
)

// A Setup says how to run a case. It must not change while a case uses it.
type Setup struct {
	*Host
	Layout choice.Layout
	// Logs is whether to keep what the property logs.
	Logs bool
	// Capture is whether to keep the place of each draw, and its value as it was drawn.
	// That is slow. It needs Logs.
	Capture bool
	// Echo, if set, sees each entry as it is added. It needs Capture.
	Echo func(journal.Entry)
	// Mirror, if set, can keep a copy of the journal. It is told that the journal of a stream now
	// ends before index, and goes on with e unless that is nil. It needs Capture.
	Mirror func(stream, index int, title string, e *journal.Entry)
	// Known is the origin of a failure whose message is not needed.
	Known string
	// StopAfter, if it is not 0, ends the case as an overrun after that many outermost draws
	// of the root stream. It needs Capture.
	StopAfter int
	// Script, if set, gives the values of the outermost draws. It serves only one case.
	Script *Script
	// Plan decides which goroutine runs next, if a scheduler controls the case.
	Plan schedule.Plan
}

// A Case is one execution of a property. Its methods are safe from any goroutine. It is never
// reused, so a goroutine that outlives it cannot reach another. It is kept small, because
// allocating it is a large part of the time of a short case.
type Case struct {
	*Setup
	Root Stream
	// extras is nil until the case needs it, which most never do. If the property returns before
	// then, it is noExtras.
	extras atomic.Pointer[extras]
}

// extras is what a case does not need if it passes, on one goroutine and with nothing to clean up.
type extras struct {
	scope   Scope
	outcome atomic.Uint32
	forked  atomic.Bool

	mu            sync.Mutex // guards the rest; taken after a stream's lock, and never for an ordinary draw
	sourceStopped bool
	cause         Cause     // set with the outcome
	forks         []*Stream // nil once the case is closed
	titles        []string  // of the forks
	failures      int       // counts the calls that have failed the case
}

// noExtras is never changed.
var noExtras = new(extras)

// own returns the extras of c, which it makes if need be.
func (c *Case) own() *extras {
	for {
		x := c.extras.Load()
		if x != nil && x != noExtras {
			return x
		}
		c.extras.CompareAndSwap(x, &extras{scope: Scope{c: c, cancelled: x != nil, cleaned: x != nil}})
	}
}

// lock returns the extras of c, locked.
func (c *Case) lock() *extras {
	x := c.own()
	x.mu.Lock()
	return x
}

// Scope returns what ends with the case.
func (c *Case) Scope() *Scope { return &c.own().scope }

// forked reports whether the case has a stream other than its root.
func (c *Case) forked() bool {
	x := c.extras.Load()
	return x != nil && x.forked.Load()
}

// A Cause is what decided a case's outcome.
type Cause struct {
	Site *stack.Frame
	// Message is the failure, the misuse, what rejected the case, or why it is inconclusive. A
	// failure's is empty if its origin was Setup.Known.
	Message string
	// Origin identifies a bug: two failures are the same bug if they have the same origin.
	Origin string
	// Panic is the value that the case panicked with, if it did.
	Panic any
	// Skip is the message of the call of Skip that rejected the case, if one did.
	Skip *string
	// Open is whether a failure came inside a machine, a loop or a generator, or in a case
	// with other goroutines. Without the failure, the case would have made more choices.
	Open bool
	// Interrupted lists the user's calls that were under way at a captured failure.
	Interrupted []*stack.Frame
}

// A Result is what a case did. Its memory can be given to a later case, which overwrites it.
type Result struct {
	Outcome Outcome
	Cause
	Layout choice.Layout
	trace

	// Schedule is nil unless a scheduler controlled the case. Titles then names each stream.
	Schedule *schedule.Trace
	Titles   []string

	cases slab.Of[Case] // allocates the cases that are given this result
}

// A trace is what one stream collects.
type trace struct {
	Record       choice.Record
	Entries      []journal.Entry
	Observations []stats.Observation
	Histories    []stats.History
	// NoExample is whether an explicit example could fail in the same place for another reason.
	NoExample bool
	// openEnded is whether the stream may draw at any later point.
	openEnded bool

	supply
	forkScript *Script // set in a fork of an explicit example
	title      string  // the heading of a fork's entries
	number     int32   // 0 for the root, and from 1 for forks
	name       string  // what gen.Named calls the next outermost draw
	part       *Part   // the innermost that the stream is in, or nil
	formats    formats
	// chances counts the calls that could have gone wrong since the last value of an example.
	chances   int
	requests  requests
	openSpans []int32 // indexes into Record.Spans
	taken     []taking
}

// Clone returns a copy that a later case does not overwrite.
func (r *Result) Clone() *Result {
	clone := *r
	clone.cases = slab.Of[Case]{}
	clone.trace = trace{
		Record: *r.Record.Clone(), Entries: slices.Clone(r.Entries),
		Observations: slices.Clone(r.Observations), Histories: slices.Clone(r.Histories), NoExample: r.NoExample,
	}
	return &clone
}

// SkippedAtOnce reports whether the case called Skip before it drew anything.
func (r *Result) SkippedAtOnce() bool {
	// An explicit example has draws but no choices.
	return r.Outcome == Rejected && r.Skip != nil && len(r.Record.Choices) == 0 &&
		!slices.ContainsFunc(r.Entries, func(e journal.Entry) bool { return e.Kind == journal.Draw })
}

// NewCase returns a case that draws from source. It overwrites result, which is complete
// once [Case.Close] has returned.
func NewCase(setup *Setup, source choice.Source, result *Result) *Case {
	t := &result.trace
	t.Record.Reset()
	t.Entries, t.Observations, t.Histories = t.Entries[:0], t.Observations[:0], t.Histories[:0]
	t.openSpans, t.taken = t.openSpans[:0], t.taken[:0]
	t.NoExample, t.openEnded, t.onDummies, t.suggested = false, false, false, false
	t.name, t.part, t.chances = "", nil, 0
	t.source = source
	t.formats = formats{}
	c := result.cases.New()
	c.Setup, c.Root.c, c.Root.trace = setup, c, t
	return c
}

// Run calls body, waits for the goroutines that it started through the case, and runs the cleanups.
func (c *Case) Run(body func(*Stream)) {
	defer func() {
		if !c.extras.CompareAndSwap(nil, noExtras) {
			c.Scope().CleanUp()
		}
	}()
	c.Root.Guard(func() { body(&c.Root) })
	if c.forked() {
		scope := c.Scope()
		if !c.Root.Running() {
			scope.Cancel()
		}
		scope.Join(&scope.goroutines)
	}
}

// Outcome returns how the case stands so far.
func (c *Case) Outcome() Outcome {
	if x := c.extras.Load(); x != nil {
		return Outcome(x.outcome.Load())
	}
	return Passed
}

// conclude gives the case an outcome, and reports whether the case now has it.
func (c *Case) conclude(outcome Outcome, cause Cause) bool {
	x := c.lock()
	defer x.mu.Unlock()
	// Once the source has stopped a case in mid-draw, the property is in a state that no
	// input would give. Whatever goes wrong after that is no bug.
	was := c.Outcome()
	if outcome == Failed {
		x.failures++
	}
	if outcome > was && (!x.sourceStopped || was == Failed) {
		x.outcome.Store(uint32(outcome))
		x.cause = cause
	}
	return c.Outcome() == outcome
}

func (c *Case) failures() int {
	x := c.lock()
	defer x.mu.Unlock()
	return x.failures
}

// concludeForSource is conclude for a case that its source has stopped.
func (c *Case) concludeForSource(outcome Outcome, cause Cause) {
	c.conclude(outcome, cause)
	x := c.lock()
	defer x.mu.Unlock()
	x.sourceStopped = true
}

// FailFromOutside fails the case on behalf of one of its goroutines that is stuck.
func (c *Case) FailFromOutside(cause Cause) {
	c.Root.mu.Lock()
	defer c.Root.mu.Unlock()
	c.Root.fail(cause, false)
}

// GiveUp makes the case inconclusive for the given reason. Whatever goes wrong in it later is no
// bug, since its goroutines are about to be cancelled or abandoned.
func (c *Case) GiveUp(site *stack.Frame, reason string) {
	c.concludeForSource(Inconclusive, Cause{Site: site, Message: reason})
}

// Titles returns the title of each stream, by its number.
func (c *Case) Titles() []string {
	x := c.lock()
	defer x.mu.Unlock()
	return append([]string{c.Root.Title()}, x.titles...)
}

// Entries returns a copy of the journal so far, if the case has not been closed.
func (c *Case) Entries() (entries []journal.Entry, open bool) {
	add := func(s *Stream) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if open = s.state != closed; open {
			entries = journal.AppendSection(entries, s.title, s.Entries, 0)
		}
	}
	add(&c.Root)
	c.eachFork(add)
	return entries, open
}

// Close ends the case, and completes result, which must be the one given to [NewCase]. From
// then on, no goroutine can reach the source or result through the case.
func (c *Case) Close(result *Result) {
	c.Root.end()
	result.Layout = c.Layout
	if c.extras.Load() == noExtras {
		result.Outcome = Passed
		if result.Site != nil {
			result.Cause = Cause{}
		}
		return
	}
	c.eachFork(func(s *Stream) {
		s.end()
		result.Entries = journal.AppendSection(result.Entries, s.title, s.Entries, 0)
		result.Observations = append(result.Observations, s.Observations...)
		result.Histories = append(result.Histories, s.Histories...)
		result.NoExample = result.NoExample || s.NoExample
	})
	x := c.lock()
	defer x.mu.Unlock()
	result.Outcome, result.Cause = c.Outcome(), x.cause
	// Later cases of the same slab keep c alive, so it must let go of the user's values.
	x.cause, x.forks = Cause{}, nil
}

// eachFork calls f with every stream but the root. It sees a fork that is made meanwhile.
func (c *Case) eachFork(f func(*Stream)) {
	for i, s := 1, c.fork(0); s != nil; i, s = i+1, c.fork(i) {
		f(s)
	}
}

// fork returns the stream that was forked i-th, or nil.
func (c *Case) fork(i int) *Stream {
	if !c.forked() {
		return nil
	}
	x := c.lock()
	defer x.mu.Unlock()
	if i < len(x.forks) {
		return x.forks[i]
	}
	return nil
}
