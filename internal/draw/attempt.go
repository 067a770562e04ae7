package draw

import (
	"slices"

	"github.com/purehegel/purehegel/internal/journal"
)

// A Mark is a point in a stream to come back to.
type Mark struct {
	level
	entries, observations, taken int
}

// Begin opens a span for draws that may be given up, by [Stream.Abandon]. To keep them,
// close the span.
func (s *Stream) Begin(label uint64) Mark {
	s.lock()
	defer s.mu.Unlock()
	mark := s.mark()
	s.open(label)
	return mark
}

func (s *Stream) mark() Mark { return Mark{s.level, len(s.entries), len(s.observations), len(s.taken)} }

// Abandon discards the spans since mark, puts back what was taken from pools, and
// forgets what was logged, unless the case failed there.
func (s *Stream) Abandon(mark Mark) {
	s.lock()
	taken := s.rewind(mark)
	s.mu.Unlock()
	for _, t := range taken {
		t.pool.restore(s, t.slot)
	}
}

func (s *Stream) rewind(mark Mark) (taken []taking) {
	for s.spans > mark.spans {
		s.close(true)
	}
	s.level = mark.level
	isFailure := func(e journal.Entry) bool { return e.Kind == journal.Failure }
	if s.c.Outcome() != Failed || !slices.ContainsFunc(s.entries[mark.entries:], isFailure) {
		s.entries, s.observations = s.entries[:mark.entries], s.observations[:mark.observations]
	}
	taken, s.taken = s.taken[mark.taken:], s.taken[:mark.taken]
	return taken
}

// Attempt runs body, and reports whether it finished without a rejection. A rejection
// goes no further.
func (s *Stream) Attempt(body func()) bool { return s.attempt(nil, body) }

// Step is [Stream.Attempt] under a heading for the named rule.
func (s *Stream) Step(rule string, body func()) bool {
	return s.attempt(&rule, body)
}

// StopRetrying gives up on an attempt that was rejected but is stuck in a deferred call.
// Until then the root stream ignores failures, taking them for part of the unwinding.
func (c *Case) StopRetrying() {
	c.Root.mu.Lock()
	defer c.Root.mu.Unlock()
	if c.Root.halt == retrying {
		c.Root.halt = stopped
	}
}

func (s *Stream) attempt(rule *string, body func()) (finished bool) {
	s.lock()
	s.attempts++
	depth := s.depth
	if rule != nil {
		s.add(journal.Entry{Kind: journal.Step, Text: *rule})
		s.depth++
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		s.attempts--
		if finished {
			s.depth = depth // else a failure is yet to be entered, under the heading
		}
		if finished = s.halt != retrying; !finished {
			s.halt = running
			_ = recover()
		}
		s.mu.Unlock()
	}()
	body()
	return true
}
