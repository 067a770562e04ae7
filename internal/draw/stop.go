package draw

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// This file has every way in which a case or an attempt can stop.

// An unwinding is the panic that ends a case or an attempt.
type unwinding Case

const unwindingText = "hegel: the case has ended; this panic unwinds it and should be passed on"

func (*unwinding) Error() string { return unwindingText }

// A Misuse is a wrong call of the library.
type Misuse struct {
	Site    *stack.Frame
	Message string
}

// Misusef describes a wrong call, at the user's line.
func Misusef(format string, args ...any) *Misuse {
	return &Misuse{stack.Line(), fmt.Sprintf(format, args...)}
}

func (m *Misuse) Error() string { return "usage error at " + m.Site.String() + ": " + m.Message }

// Exited is the message of a case whose goroutine was ended by something other than the case.
const Exited = "the case's goroutine exited"

// inOtherTest is the message of a case that had to stop on the goroutine of another test.
const inOtherTest = "the case was stopped inside a subtest or a synctest bubble of the outer test, where it cannot be shrunk. " +
	"Call that function directly instead of through the outer test's Run, or use the option hegel.Synctest in place of synctest.Test"

// unwind ends the calling goroutine's part in the case. The caller does not hold the lock.
func (s *Stream) unwind(at stack.Spot) {
	if at.Guarded {
		panic((*unwinding)(s.c))
	}
	if at.Primary && s.c.TB != nil {
		// Package testing ends the process if a test's goroutine exits or panics, unless
		// that test or one of its parents has called FailNow.
		x := s.c.lock()
		x.outcome.Store(uint32(Misused))
		x.cause = Cause{Site: at.Line, Message: inOtherTest}
		x.mu.Unlock()
		s.c.TB.FailNow()
	}
	runtime.Goexit()
}

// refuse unlocks s, which cannot draw, and unwinds.
func (s *Stream) refuse() { s.leave(stack.Locate(), "was used", false) }

// leave unlocks s and unwinds. If the case has ended, it first calls late.
func (s *Stream) leave(at stack.Spot, what string, isFailure bool) {
	over := s.state == closed
	s.mu.Unlock()
	if over {
		s.late(at, what, isFailure)
	}
	s.unwind(at)
}

// late handles a call on a case that has ended. what completes "a *hegel.T".
func (s *Stream) late(at stack.Spot, what string, isFailure bool) {
	what = "a *hegel.T or pool " + what + " after its case had ended. " +
		"Keep neither between cases, and start goroutines with t.Go so that the case waits for them"
	if at.Guarded {
		panic(&Misuse{at.Line, what}) // This is a misuse of the later case that is now running.
	}
	// A case that was cut short can be expected to leave goroutines behind, so their calls
	// are ignored. But a failure outranks a rejection, as it would have before the case ended.
	x := s.c.lock()
	matters := s.c.Outcome() == Passed || isFailure && s.c.Outcome() == Rejected && !x.sourceStopped
	x.mu.Unlock()
	if matters || at.Primary {
		s.c.Late(at, what)
	}
}

// sourceStopped ends the case after an error from the source. The caller holds the lock.
//
// It unlocks s and unwinds, unless another goroutine may be waiting for this one. It then
// returns, and the discarded case finishes on dummy values.
func (s *Stream) sourceStopped(err error) {
	at := stack.Locate()
	outcome, message := Misused, err.Error()
	switch {
	case errors.Is(err, choice.ErrOverrun):
		outcome, message = Overrun, ""
	case errors.Is(err, choice.ErrRejected):
		outcome, message = Rejected, "a draw that could not be completed"
	}
	s.c.concludeForSource(outcome, Cause{Site: at.Line, Message: message})
	if outcome != Misused && !s.onDummies && (!at.Guarded || s.c.forked()) {
		s.onDummies, s.source = true, choice.Noise()
		return
	}
	s.state = sourceEnded
	s.mu.Unlock()
	s.unwind(at)
}

// stop gives the case an outcome and unwinds.
func (s *Stream) stop(at stack.Spot, outcome Outcome, cause Cause) {
	s.mu.Lock()
	switch {
	case s.state >= sourceEnded, outcome == Rejected && s.state != running:
	case outcome == Rejected && s.attempts > 0:
		s.state = retrying
	default:
		s.state = stopped
		s.c.conclude(outcome, cause)
	}
	s.leave(at, "was used", false)
}

// Reject ends the innermost attempt, or else the case, so that it does not count. reason
// completes "rejected by".
func (s *Stream) Reject(reason string) {
	at := stack.Locate()
	s.stop(at, Rejected, Cause{Site: at.Line, Message: reason})
}

// Skip is [Stream.Reject] with a message for the test, in case all its cases are skipped.
func (s *Stream) Skip(message string) {
	at := stack.Locate()
	s.stop(at, Rejected, Cause{Site: at.Line, Message: "Skip", Skip: &message})
}

// Inconclusive says that the case neither passes nor fails, unless it goes on to fail.
func (s *Stream) Inconclusive(line *stack.Frame, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != closed {
		s.c.conclude(Inconclusive, Cause{Site: line, Message: reason})
	}
}

// Misuse ends the case, and with it the run, unless m is nil.
func (s *Stream) Misuse(m *Misuse) {
	if m != nil {
		s.misuse(m)
	}
}

func (s *Stream) misuse(m *Misuse) {
	s.stop(stack.Locate(), Misused, Cause{Site: m.Site, Message: m.Message})
}

// Misusef is [Stream.Misuse] at the user's current line.
func (s *Stream) Misusef(format string, args ...any) { s.misuse(Misusef(format, args...)) }

// Fail fails the case at the user's line, and unwinds if fatal is true. It calls message only
// if the text may be needed.
func (s *Stream) Fail(fatal bool, message func() string) { s.FailAt(nil, fatal, message) }

// FailAt is Fail at the given line, unless that is nil.
func (s *Stream) FailAt(line *stack.Frame, fatal bool, message func() string) {
	at := stack.Locate()
	at.Line = cmp.Or(line, at.Line)
	cause := Cause{Site: at.Line, Origin: at.Line.Place}
	if cause.Origin != s.c.Known {
		schedule.WithoutPoints(func() { cause.Message = stack.Tidy(message()) })
	}
	s.mu.Lock()
	s.failHere(cause, fatal)
	if fatal {
		scope := s.c.Scope()
		if s.state != closed && s.part != nil {
			scope = &s.part.Scope
		}
		defer scope.Cancel() // Another goroutine may be waiting for this one.
		s.leave(at, "failed with "+cause.Message, true)
	}
	over := s.state == closed
	s.mu.Unlock()
	if over {
		s.late(at, "failed with "+cause.Message, true)
	}
}

// fail records a failure. The caller holds the lock.
func (s *Stream) fail(cause Cause, fatal bool) {
	// User code that recovers every panic may report our own as a failure, which it is not.
	if s.state == closed || s.state != running && strings.Contains(cause.Message, unwindingText) {
		return
	}
	first := s.c.Outcome() != Failed
	cause.Open = len(s.openSpans) > 0 || s.headings > 0 || s.Generating() || s.c.forked() || s.openEnded
	if s.c.conclude(Failed, cause) && (first || cause.Message != "") {
		s.add(journal.Entry{Kind: journal.Failure, Site: cause.Site, Text: cause.Message})
	}
	if fatal && s.state < stopped {
		s.state = stopped
	}
}

// failHere is fail on the failing goroutine. It also notes the user's calls that are under
// way, since even a failure that is not fatal may cut them short, by a return.
func (s *Stream) failHere(cause Cause, fatal bool) {
	wasRunning := s.state == running
	s.fail(cause, fatal)
	if !wasRunning || !s.c.Capture || s.c.Outcome() != Failed {
		return
	}
	x := s.c.lock()
	defer x.mu.Unlock()
	first := &x.cause
	for _, f := range stack.Foreign() {
		if f.IsUsers() && !slices.Contains(first.Interrupted, f) {
			first.Interrupted = append(first.Interrupted, f)
		}
	}
}

// Guard runs body, and catches its unwinding. Any other panic fails the case.
func (s *Stream) Guard(body func()) { stack.Guard(body, s.Caught) }

// Caught handles what ended a guarded call: a panic, or nil for [runtime.Goexit]. It must be
// called while the stack is still as it was.
func (s *Stream) Caught(panicked any) {
	if panicked == (*unwinding)(s.c) {
		return
	}
	cause, outcome := Cause{Site: stack.Line()}, Misused
	switch p := panicked.(type) {
	case nil:
		cause.Message = Exited
	case *unwinding:
		cause.Message = "the *hegel.T of another property was used in this one"
	case *Misuse:
		cause.Site, cause.Message = p.Site, p.Message
	default:
		outcome, cause.Origin, cause.Panic = Failed, cause.Site.Place, p
		if cause.Origin != s.c.Known {
			schedule.WithoutPoints(func() { cause.Message = describePanic(p) })
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if outcome == Failed {
		s.failHere(cause, true)
	} else if s.state != closed {
		s.state = stopped
		s.c.conclude(outcome, cause)
	}
}

// describePanic gives the value, and the calls that led to it if there were several.
func describePanic(value any) string {
	calls := stack.Describe(stack.Foreign())
	if len(calls) == 1 {
		calls = nil
	}
	return strings.Join(append([]string{fmt.Sprint("panic: ", value)}, calls...), "\n")
}

// end closes s, and the spans that are still open in it.
func (s *Stream) end() {
	s.mu.Lock()
	s.state = closed
	for _, i := range s.openSpans {
		s.Record.Spans[i].End = int32(len(s.Record.Choices))
	}
	s.mu.Unlock()
}

// Running reports whether s can still draw.
func (s *Stream) Running() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state == running
}

// CheckOpen unwinds if the case has ended.
func (s *Stream) CheckOpen() {
	s.mu.Lock()
	if s.state == closed {
		s.refuse()
	}
	s.mu.Unlock()
}

// resume lets s draw again after it has been stopped, so that cleanups can. If outermost is true,
// they are under no heading.
func (s *Stream) resume(outermost bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == stopped {
		s.state = running
	}
	if outermost {
		s.headings = 0
	}
}

// Attempt runs body, and reports whether it finished without a rejection. A rejection goes
// no further, and the caller must then abandon the spans that body opened.
func (s *Stream) Attempt(body func()) bool { return s.attempt(nil, body) }

// Step is [Stream.Attempt] under a heading for the named rule.
func (s *Stream) Step(rule string, body func()) bool { return s.attempt(&rule, body) }

func (s *Stream) attempt(rule *string, body func()) (finished bool) {
	s.lock()
	s.attempts++
	headings, heading := s.headings, len(s.Entries)
	if rule != nil {
		s.addBrief(journal.Step, int32(len(s.Record.Choices)), *rule)
		if s.c.Capture {
			s.echoLatest()
		}
		s.headings++
		s.chances = 0
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		s.attempts--
		if finished {
			s.headings = headings // After a panic, the failure has yet to be entered under the heading.
		}
		if rule != nil && s.state != closed && heading < len(s.Entries) {
			s.Entries[heading].Span.End, s.chances = int32(len(s.Record.Choices)), 0
		}
		finished = s.state != retrying
		if finished {
			s.mu.Unlock()
			return
		}
		s.state = running
		s.mu.Unlock()
		// A deferred call may have replaced our panic by a real one, which must fail the case.
		if p := recover(); p != nil && p != (*unwinding)(s.c) && !strings.Contains(fmt.Sprint(p), unwindingText) {
			panic(p)
		}
	}()
	body()
	return true
}

// A Mark is a point in a stream to come back to.
type Mark struct {
	depths
	spans, choices, entries, observations, taken int32
}

func (s *Stream) mark(m *Mark) {
	m.depths, m.spans, m.choices = s.depths, int32(len(s.openSpans)), int32(len(s.Record.Choices))
	m.entries, m.observations, m.taken = int32(len(s.Entries)), int32(len(s.Observations)), int32(len(s.taken))
}

// Abandon discards the spans that were opened since mark, puts back what was taken from
// pools, and forgets the journal since then. If the case failed there, the spans and the
// journal are kept.
func (s *Stream) Abandon(mark Mark) {
	s.lock()
	// Another goroutine that shares the stream may have abandoned more than this.
	entries := s.Entries[min(int(mark.entries), len(s.Entries)):]
	failedHere := s.c.Outcome() == Failed &&
		slices.ContainsFunc(entries, func(e journal.Entry) bool { return e.Kind == journal.Failure })
	for len(s.openSpans) > int(mark.spans) {
		s.close(!failedHere)
	}
	s.depths = mark.depths
	if !failedHere {
		s.Entries = s.Entries[:len(s.Entries)-len(entries)]
		s.mirrorFrom(len(s.Entries))
		s.Observations = s.Observations[:min(int(mark.observations), len(s.Observations))]
	}
	kept := min(int(mark.taken), len(s.taken))
	taken := slices.Clone(s.taken[kept:])
	s.taken = s.taken[:kept]
	s.mu.Unlock()
	for _, t := range taken {
		t.pool.restore(s, t.slot)
	}
}
