package draw

import (
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Part is a named piece of a case, like a subtest. A fatal failure or a skip ends only the part.
type Part struct {
	// Scope holds what ends with the part.
	Scope Scope
	outer *Part
	// attempts and failures are the counts of the stream and the case when the part began.
	attempts int16
	failures int
	// skipped is whether the part was skipped, and ended whether it is over.
	skipped, ended atomic.Bool
	// panicked is whether the part, or one inside it, ended in a panic of the user's code.
	panicked atomic.Bool
}

// RunPart runs body under a heading, in a new part whose context is made from that of outer. It
// reports whether the part did not fail.
func RunPart(s *Stream, outer *Scope, heading string, body func(*Part)) bool {
	p := &Part{Scope: Scope{c: s.c, outer: outer, stream: s}, failures: s.c.failures()}
	s.Under(journal.Section, heading, func() {
		var start Mark
		s.lock()
		s.mark(&start)
		p.attempts, p.outer, s.part = s.attempts, s.part, p
		s.mu.Unlock()
		if !p.run(s, start, body) {
			s.mu.Lock()
			s.state = max(s.state, retrying)
			s.refuse()
		}
	})
	return !p.Failed()
}

// run reports whether the case can go on after the part.
func (p *Part) run(s *Stream, start Mark, body func(*Part)) (goesOn bool) {
	defer func() {
		s.mu.Lock()
		state := s.state
		if state == retrying {
			s.state = running // The cleanups may draw.
		}
		s.mu.Unlock()
		if state != running {
			p.Scope.Cancel()
		}
		if s.c.forked() {
			p.Scope.Join(&p.Scope.goroutines)
		}
		p.Scope.CleanUp()
		p.ended.Store(true)

		s.mu.Lock()
		defer s.mu.Unlock()
		if s.state != closed {
			s.part = p.outer
		}
		outcome := s.c.Outcome()
		endedByItself := !p.panicked.Load() && (p.Failed() || p.skipped.Load() && outcome != Rejected && outcome != Misused)
		if s.state = max(s.state, state); s.state == running || s.state == stopped && endedByItself {
			s.state, s.depths, goesOn = running, start.depths, true
			for len(s.openSpans) > int(start.spans) {
				s.close(false)
			}
		}
	}()
	stack.Guard(func() { body(p) }, func(value any) {
		for in := p; in != nil && value != (*unwinding)(s.c); in = in.outer {
			in.panicked.Store(true)
		}
		s.Caught(value)
	})
	return false
}

// Failed reports whether the case has had a failure since the part began.
func (p *Part) Failed() bool { return p.Scope.c.failures() > p.failures }

// Skipped reports whether the part was skipped.
func (p *Part) Skipped() bool { return p.skipped.Load() }

// Skip ends the part, which draws from s. It returns instead if the part is over, or if s is in a
// step that began inside the part.
func (p *Part) Skip(s *Stream) {
	s.lock()
	if p.ended.Load() || s != p.Scope.stream || s.attempts > p.attempts {
		s.mu.Unlock()
		return
	}
	p.skipped.Store(true)
	s.state = stopped
	s.refuse()
}
