package draw

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/tape"
)

// An unwinding is the panic that ends a case or an attempt.
type unwinding Case

func (*unwinding) Error() string {
	return "hegel: the case has ended; this panic unwinds it and should be passed on"
}

// A Misuse is a wrong call of the library.
type Misuse struct {
	Site    *stack.Frame
	Message string
}

// Misusef describes a wrong call, at the user's line.
func Misusef(format string, args ...any) *Misuse {
	return &Misuse{stack.Locate().Line, fmt.Sprintf(format, args...)}
}

func (m *Misuse) Error() string { return m.Site.String() + ": " + m.Message }

func (s *Stream) unwind(at stack.Spot) {
	if at.Guarded {
		panic((*unwinding)(s.c))
	}
	runtime.Goexit()
}

// refuse unlocks s and unwinds, unless it only had to change tapes.
func (s *Stream) refuse() {
	at := stack.Locate()
	if s.halt == running && s.ctx != nil && !s.tape.Endless() && !at.Guarded {
		s.tape = tape.Noise() // a coasting goroutine that another may be waiting for
		return
	}
	if s.halt == running {
		s.halt = dead
		s.c.conclude(Overrun, Verdict{Site: at.Line})
	}
	s.leave(at, "was used")
}

// leave unlocks s and unwinds. what says what happened to a T whose case is over.
func (s *Stream) leave(at stack.Spot, what string) {
	over := s.halt == closed
	s.mu.Unlock()
	if over {
		s.late(at, what)
	}
	s.unwind(at)
}

// late deals with a call on a case that is over. Inside a later case, it is a misuse
// of that one. Elsewhere it matters unless this case was cut short, when goroutines
// can be expected to trail behind.
func (s *Stream) late(at stack.Spot, what string) {
	what = "a *hegel.T or pool " + what + " after its case had ended. " +
		"Keep neither between cases, and start goroutines with t.Go so that the case waits for them"
	switch abandoned := s.c.Outcome() != Passed; {
	case at.Guarded:
		panic(&Misuse{at.Line, what})
	case !abandoned || at.Primary:
		s.c.Late(at, what)
	}
}

// stop gives the case its outcome and unwinds.
func (s *Stream) stop(at stack.Spot, outcome Outcome, verdict Verdict) {
	s.mu.Lock()
	switch {
	case s.halt != running:
	case outcome == Rejected && s.attempts > 0:
		s.halt = retrying
	default:
		s.halt = stopped
		s.c.conclude(outcome, verdict)
	}
	s.leave(at, "was used")
}

// Reject ends the innermost attempt or else the case, which does not count. reason
// completes "rejected by".
func (s *Stream) Reject(reason string) {
	at := stack.Locate()
	s.stop(at, Rejected, Verdict{Site: at.Line, Message: reason})
}

// Misuse ends the case, and with it the run, unless m is nil.
func (s *Stream) Misuse(m *Misuse) {
	if m != nil {
		s.stop(stack.Locate(), Misused, Verdict{Site: m.Site, Message: m.Message})
	}
}

// Misusef is [Stream.Misuse] at the user's current line.
func (s *Stream) Misusef(format string, args ...any) { s.Misuse(Misusef(format, args...)) }

// Fail fails the case at the user's line, and unwinds if fatal. It calls message only
// if the text may be shown. An empty one adds nothing to a case that has failed already.
func (s *Stream) Fail(fatal bool, message func() string) {
	at := stack.Locate()
	verdict := Verdict{Site: at.Line, Origin: at.Line.Place}
	if s.c.Capture || verdict.Origin != s.c.Known {
		verdict.Message = stack.Tidy(message())
	}
	s.mu.Lock()
	s.failHere(verdict, fatal)
	switch {
	case fatal:
		s.leave(at, "failed with "+verdict.Message)
	case s.halt == closed:
		s.mu.Unlock()
		s.late(at, "failed with "+verdict.Message)
	default:
		s.mu.Unlock()
	}
}

// FailFromOutside fails the case on behalf of one of its goroutines that cannot say so.
func (c *Case) FailFromOutside(verdict Verdict) {
	c.Root.mu.Lock()
	defer c.Root.mu.Unlock()
	c.Root.fail(verdict, false)
}

func (s *Stream) fail(verdict Verdict, fatal bool) {
	if s.halt == retrying || s.halt == closed {
		return
	}
	first := s.c.Outcome() != Failed
	verdict.Open = s.spans > 0 || s.depth > 0 || s.Generating() || s.c.forked.Load() || s.c.open.Load()
	if s.c.conclude(Failed, verdict) && (first || verdict.Message != "") {
		s.add(journal.Entry{Kind: journal.Failure, Site: verdict.Site, Text: verdict.Message})
	}
	if s.Generating() {
		s.c.Unspellable() // an example would skip the generator that failed
	}
	if fatal && s.halt == running {
		s.halt = stopped
	}
}

// failHere is fail on the failing goroutine, whose calls it notes. Even a failure that is
// not fatal may cut them short, by a return.
func (s *Stream) failHere(verdict Verdict, fatal bool) {
	wasRunning := s.halt == running
	if s.fail(verdict, fatal); !wasRunning || !s.c.Capture || s.c.Outcome() != Failed {
		return
	}
	s.c.mu.Lock()
	defer s.c.mu.Unlock()
	for f := range stack.Foreign() {
		if f.IsUsers() && !slices.Contains(s.c.verdict.Interrupted, f) {
			s.c.verdict.Interrupted = append(s.c.verdict.Interrupted, f)
		}
	}
}

// Guard runs body, and catches its unwinding. Any other panic fails the case.
func (s *Stream) Guard(body func()) { stack.Guard(body, s.stopped) }

// Running reports whether s can still draw.
func (s *Stream) Running() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.halt == running
}

// Exited is the message of a case whose goroutine was ended from under it.
const Exited = "the case's goroutine exited"

func (s *Stream) stopped(panicked any) {
	if panicked == (*unwinding)(s.c) {
		return
	}
	verdict, outcome := Verdict{Site: stack.Locate().Line}, Misused
	switch p := panicked.(type) {
	case nil:
		verdict.Message = Exited
	case *unwinding:
		verdict.Message = "the *hegel.T of another property was used in this one"
	case *Misuse:
		verdict.Site, verdict.Message = p.Site, p.Message
	default:
		outcome, verdict.Origin, verdict.Panic = Failed, verdict.Site.Place, p
		if s.c.Capture || verdict.Origin != s.c.Known {
			verdict.Message = describePanic(p)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if outcome == Failed {
		s.failHere(verdict, true)
	} else if s.halt != closed {
		s.halt = stopped
		s.c.conclude(outcome, verdict)
	}
}

// describePanic gives the value, and the calls that led to it if there were several.
func describePanic(value any) string {
	const maxFrames = 16
	var calls []string
	for f := range stack.Foreign() {
		if len(calls) == maxFrames {
			calls = append(calls, "...")
			break
		}
		calls = append(calls, fmt.Sprintf("%s  %s", f, f.Function[strings.LastIndexByte(f.Function, '/')+1:]))
	}
	if len(calls) == 1 {
		calls = nil
	}
	return strings.Join(append([]string{fmt.Sprint("panic: ", value)}, calls...), "\n")
}
