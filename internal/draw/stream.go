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

// A Stream is a sequence of draws. It is safe from any goroutine, but its draws repeat
// only if they come in a fixed order.
type Stream struct {
	c      *Case
	title  string
	script *Script      // the explicit example, if this is one
	inside atomic.Int32 // how many calls of Draw are under way

	mu      sync.Mutex // guards the rest
	halt    halt
	ctx     *ffi.Context
	tc      ffi.TestCase
	tape    *tape.Tape // if set, it takes the place of ctx and tc
	plan    steer.Plan
	choices int
	level
	attempts     int // how many calls of Attempt are under way
	entries      []journal.Entry
	observations []stats.Observation
	histories    []stats.History
	taken        []taking
}

// A level is how deep a stream is in everything that nests.
type level struct {
	spans     int32
	nesting   int32 // of collections
	deferred  int32 // of generators that refer to themselves
	stretched bool  // whether one of those is long
	depth     uint8 // of headings
}

// A halt says why a stream refuses to draw.
type halt uint8

const (
	running  halt = iota
	retrying      // rejected inside Attempt
	stopped       // the case has its outcome
	dead          // the source has ended
	closed
)

// A Handle gives package gen the stream inside a *hegel.T, which embeds one, without
// adding to T's API.
type Handle struct{ s *Stream }

func (h Handle) stream() *Stream { return h.s }

// Handle returns a handle on s.
func (s *Stream) Handle() Handle { return Handle{s} }

// Of returns the stream of whatever embeds a [Handle].
func Of(h interface{ stream() *Stream }) *Stream { return h.stream() }

// Case returns the case that s belongs to.
func (s *Stream) Case() *Case { return s.c }

// lock locks s for a draw, or unwinds if s cannot draw.
func (s *Stream) lock() {
	s.mu.Lock()
	if s.halt != running || s.tape != nil && s.tape.Exhausted() {
		s.refuse()
	}
}

// Locked is a stream whose lock is held. Taking it is a fair part of the cost of a draw, so a
// run of primitive draws takes it once. No user code may run meanwhile.
type Locked Stream

func (l *Locked) stream() *Stream { return (*Stream)(l) }

// With calls f with s locked. If f unwinds, it has unlocked s.
func With[V any](s *Stream, f func(*Locked) V) V {
	s.lock()
	v := f((*Locked)(s))
	s.mu.Unlock()
	return v
}

// ok reports whether an engine call succeeded. If the engine has ended the case, ok
// unlocks s and unwinds. But where other goroutines may be waiting for this one, it
// switches s to a tape instead, so that the void case coasts to its end. So it does in a
// quick case, where that takes less time than unwinding.
func (s *Stream) ok(err error) bool {
	if err == nil {
		s.choices++
		return true
	}
	s.engineStopped(err)
	return false
}

// A quick case coasts for at most this many draws, in case it draws until it is lucky.
const maxCoast = 200

func (s *Stream) engineStopped(err error) {
	if s.c.Quick && errors.Is(err, ffi.ErrStopTest) && !s.c.forked.Load() {
		s.c.engineStopped(err, stack.Unknown)
		s.tape = tape.Short(maxCoast)
		return
	}
	at := stack.Locate()
	halt := s.c.engineStopped(err, at.Line)
	if s.c.Outcome() != Misused && (!at.Guarded || s.c.forked.Load()) {
		s.tape = tape.Noise()
		return
	}
	s.halt = halt
	s.mu.Unlock()
	s.unwind(at)
}

// Open starts a span: a group of draws that the shrinker may delete, or swap with
// another of the same label.
func (s *Stream) Open(label uint64) {
	s.lock()
	s.open(label)
	s.mu.Unlock()
}

// Close ends the innermost span. A discarded one had no effect on the case.
func (s *Stream) Close(discard bool) {
	s.lock()
	s.close(discard)
	s.mu.Unlock()
}

// Descend adds n to the depth of generators that refer to themselves, and returns it.
func (s *Stream) Descend(n int32) int {
	s.lock()
	defer s.mu.Unlock()
	s.deferred += n
	return int(s.deferred)
}

// Whatever stops a span call stops the next draw too, so their errors need no check.

func (s *Stream) open(label uint64) {
	s.spans++
	if s.tape == nil {
		_ = s.ctx.Queue().StartSpan(s.tc, label)
	}
}

func (s *Stream) close(discard bool) {
	s.spans--
	if s.tape == nil {
		_ = s.ctx.Queue().StopSpan(s.tc, discard)
	}
}

// PauseFaults pauses or resumes Antithesis's fault injection.
func (s *Stream) PauseFaults(pause bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.ctx == nil || s.halt == closed:
		return nil
	case pause:
		return s.ctx.PauseFaults(s.tc)
	default:
		return s.ctx.UnpauseFaults(s.tc)
	}
}
