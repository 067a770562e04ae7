package draw

import (
	"slices"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

// add appends e to the journal of s, which is locked.
func (s *Stream) add(e journal.Entry) {
	if s.halt == closed {
		return
	}
	e.Depth = s.depth
	s.entries = append(s.entries, e)
	if s.c.Echo != nil && e.Kind != journal.InnerDraw && e.Kind != journal.Loop {
		s.c.Echo(e)
	}
}

// SideEffect says that the case's surroundings are being changed. If a generator is
// doing that, an explicit example would leave it undone.
func (s *Stream) SideEffect() {
	if s.Generating() {
		s.c.Unspellable()
	}
}

// Generating reports whether a call of Draw is under way.
func (s *Stream) Generating() bool { return s.inside.Load() > 0 }

// Log enters text in the journal. Only a captured case needs it.
func (s *Stream) Log(site *stack.Frame, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(journal.Entry{Kind: journal.Log, Site: site, Text: text})
}

// Under runs body under a heading, which is dropped if nothing comes to stand under it.
// It reports whether the heading stays.
func (s *Stream) Under(kind journal.Kind, text string, body func()) bool {
	s.lock()
	s.add(journal.Entry{Kind: kind, Text: text})
	s.depth++
	count := len(s.entries)
	s.mu.Unlock()
	body()
	s.lock()
	defer s.mu.Unlock()
	if s.depth--; len(s.entries) == count {
		s.entries = s.entries[:count-1]
		return false
	}
	if kind == journal.Check && s.c.Capture &&
		slices.ContainsFunc(s.entries[count:], func(e journal.Entry) bool { return e.Kind <= journal.Loop }) {
		s.c.Unspellable()
	}
	return true
}

// Observe records o for the run's statistics.
func (s *Stream) Observe(o stats.Observation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.halt != closed {
		s.observations = append(s.observations, o)
	}
}

// Live unwinds if the case is over.
func (s *Stream) Live() {
	s.mu.Lock()
	if s.halt == closed {
		s.refuse()
	}
	s.mu.Unlock()
}
