// Package shrink cuts a failing case down by editing its record.
//
// It does the coarse work, at which the engine's shrinker is slow: it deletes runs of
// elements and steps, shortens strings, and lowers values. The engine then finishes a case
// that is small already.
package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A Test replays a candidate, filling its holes with the simplest choices. If the case still
// fails and the record that it made is [Simpler] than the best so far, Test returns that
// record, which the caller may keep. Otherwise it returns nil.
type Test func(candidate *choice.Record) *choice.Record

// Record shrinks a record that has its spans, until no edit helps or stop returns true.
// test sees every improvement, so the last record that it returned is the result.
func Record(record *choice.Record, test Test, stop func() bool) {
	s := &shrinker{whole: record, test: test, stop: stop}
	// Values that depend on each other in a way that no edit knows can get simpler by a little in
	// every round, for longer than anyone would wait.
	const patience = 8
	for slowRounds := 0; slowRounds < patience && !stop(); slowRounds++ {
		before := s.whole
		s.shrinkStream(nil)
		if s.whole == before {
			return
		}
		if s.whole.Len() < before.Len() || s.whole.DataLen() < before.DataLen() {
			slowRounds = -1
		}
	}
}

// List deletes runs of the items that current returns. try is given the rest, and reports whether
// that is an improvement. If it is, current may return any shorter list from then on.
func List[E any](current func() []E, try func([]E) bool, stop func() bool) {
	(&shrinker{stop: stop}).inRuns(func() int { return len(current()) }, true, func(start, end int) bool {
		return try(slices.Concat(current()[:start], current()[end:]))
	})
}

// A shrinker edits one stream of a case at a time.
type shrinker struct {
	whole *choice.Record
	test  Test
	stop  func() bool
	// path leads through the forks of whole to the stream that is being edited.
	path []int
}

// current returns the record of the stream that is being edited. It is empty if an edit has
// removed that stream.
func (s *shrinker) current() *choice.Record {
	r := s.whole
	for _, i := range s.path {
		if i >= len(r.Forks) {
			return &choice.Record{}
		}
		r = r.Forks[i]
	}
	return r
}

// try reports whether replacing the current stream by edited is an improvement, and if so keeps it.
func (s *shrinker) try(edited *choice.Record) bool {
	if s.stop() {
		return false
	}
	better := s.test(replaceAt(s.whole, s.path, edited))
	if better != nil {
		s.whole = better
	}
	return better != nil
}

func replaceAt(r *choice.Record, path []int, edited *choice.Record) *choice.Record {
	if len(path) == 0 {
		return edited
	}
	return r.ReplaceFork(path[0], replaceAt(r.Forks[path[0]], path[1:], edited))
}

// shrinkStream runs each pass once on a stream and then on its forks.
func (s *shrinker) shrinkStream(path []int) {
	s.path = path
	removeDiscarded(s)
	hoistSpans(s)
	const long = 200 // Past this, making elements equal first spares many tries at deleting one.
	if len(s.current().Choices) > long {
		simplifyValues(s)
	}
	deleteParts(s)
	simplifySpans(s)
	simplifyValues(s)
	before := s.current()
	lowerValues(s)
	lowerTogether(s, before)
	for i := 0; i < len(s.current().Forks); i++ {
		s.shrinkStream(append(slices.Clip(path), i))
		s.path = path
	}
}

// inRuns calls try on runs of the count() items, first long and then shorter ones, until each
// item has been in a run that succeeded or has failed alone. If consumes is true, a run that
// succeeds is gone afterwards.
//
// It takes time in proportion to the number of items that have to stay, and to the logarithm
// of the number that can go.
func (s *shrinker) inRuns(count func() int, consumes bool, try func(start, end int) bool) {
	for start, length := 0, count(); start < count() && !s.stop(); {
		length = min(length, count()-start)
		before := count()
		switch {
		case try(start, start+length):
			if !consumes || count() >= before {
				start += length
			}
			length *= 2
		case length > 1:
			length /= 2
		default:
			start++
		}
	}
}
