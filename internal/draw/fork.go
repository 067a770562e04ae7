package draw

import (
	"slices"
	"strconv"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/journal"
)

// Fork returns a stream for another goroutine, which the report lists under title and
// a number. Its draws do not depend on how the goroutines are scheduled.
func (s *Stream) Fork(title string, number int) *Stream {
	s.lock()
	c := s.c
	c.forked.Store(true)
	fork := &Stream{c: c, plan: s.plan.Fork()}
	if s.script != nil {
		fork.script = &Script{open: s.script.open}
	}
	if s.tape == nil {
		if tc, err := s.ctx.TestCaseClone(s.tc); s.ok(err) {
			fork.ctx, fork.tc = ffi.NewContext(), tc
		}
	}
	if s.tape != nil {
		fork.tape = s.tape.Fork()
	}
	c.mu.Lock()
	c.forks = append(c.forks, fork)
	if number == 0 {
		number = len(c.forks)
	}
	fork.title = title + " " + strconv.Itoa(number)
	c.mu.Unlock()
	s.mu.Unlock()
	return fork
}

func (s *Stream) freeClone() {
	if s.ctx != nil {
		// Frees fail only for a bad handle, which the engine does not detect.
		_ = s.ctx.Queue().TestCaseFree(s.tc)
		_ = s.ctx.Free()
	}
}

// eachStream calls f with every stream in turn, locked. It sees a fork that is made meanwhile.
func (c *Case) eachStream(f func(*Stream)) {
	s := &c.Root
	for i := 0; s != nil; i++ {
		s.mu.Lock()
		f(s)
		s.mu.Unlock()
		if s = nil; c.forked.Load() {
			c.mu.Lock()
			if i < len(c.forks) {
				s = c.forks[i]
			}
			c.mu.Unlock()
		}
	}
}

// appendSection appends the entries of s, under its title if it is a fork.
func appendSection(entries []journal.Entry, s *Stream, depth uint8) []journal.Entry {
	if s.title != "" && len(s.entries) > 0 {
		entries = append(entries, journal.Entry{Kind: journal.Section, Depth: depth, Text: s.title})
		depth++
	}
	entries = slices.Grow(entries, len(s.entries))
	for _, e := range s.entries {
		e.Depth += depth
		entries = append(entries, e)
	}
	return entries
}

// Absorb moves the entries of fork, under its title, to s.
func (s *Stream) Absorb(fork *Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fork.mu.Lock()
	defer fork.mu.Unlock()
	if s.halt != closed {
		s.entries, fork.entries = appendSection(s.entries, fork, s.depth), fork.entries[:0:0]
	}
}
