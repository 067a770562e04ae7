// Package shrink cuts a failing case down by editing its record, and finds the parts of the
// result that do not matter.
//
// A pass is one kind of edit, such as deleting elements or lowering values. The passes are written
// so that a long input takes few executions: they try whole runs before single items, and only
// sample the items of a long input in which nothing can be improved.
package shrink

import (
	"hash/maphash"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A Test replays a candidate with [choice.NewCandidate]. If the case still fails and the record
// that it made is [Simpler] than the best so far, Test returns that record, which the caller may
// keep. Otherwise it returns nil.
type Test func(candidate *choice.Record) *choice.Record

// Record shrinks a record that has its spans, until no edit helps or stop returns true. It reports
// whether it finished. test sees every improvement, so the last record that it returned is the result.
func Record(record *choice.Record, test Test, stop func() bool) bool {
	s := &shrinker{whole: record, test: test, stop: stop, tried: map[uint64]bool{}, seed: maphash.MakeSeed()}
	// Values that depend on each other in a way that no edit knows can get simpler by a little in
	// every round, for longer than anyone would wait.
	const patience = 50
	for slowRounds := 0; slowRounds < patience && !stop(); slowRounds++ {
		before := s.whole
		s.onEachStream(nil, usualPasses)
		if s.whole == before {
			s.onEachStream(nil, lastPasses)
			s.path = nil
			movePairs(s)
		}
		if s.whole == before && !forgetRanks(s) {
			return !stop()
		}
		if s.whole.Len() < before.Len() || s.whole.DataLen() < before.DataLen() {
			slowRounds = -1
		}
	}
	return false
}

func usualPasses(s *shrinker) {
	removeDiscarded(s)
	s.eachList(cutLongList)
	simplifyColumns(s)
	hoistSpans(s)
	advanceFaults(s)
	removeFaults(s)
	s.eachList(deleteParts)
	simplifySpans(s)
	simplifyValues(s)
	before := s.current()
	lowerValues(s)
	lowerTogether(s, before)
}

// lastPasses seldom help until the usual ones have stopped, and take more tries.
func lastPasses(s *shrinker) {
	joinLists(s)
	deleteIterations(s)
	s.eachList(simplifyParts)
	s.eachList(deleteTogether)
	s.eachList(deleteWithCalls)
	s.eachList(mergeParts)
	s.eachList(sortParts)
}

// List deletes runs of the items that current returns. try is given the rest, and reports whether
// that is an improvement. If it is, current may return any shorter list from then on.
func List[E any](current func() []E, try func([]E) bool, stop func() bool) {
	s := &shrinker{whole: new(choice.Record), stop: stop}
	s.inRuns(func() int { return len(current()) }, true, func(start, end int) bool {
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
	// tried holds the hashes of the candidates so far, and so also counts them.
	tried map[uint64]bool
	seed  maphash.Seed
	// ranked is whether some values are marked as least only because those before them are taken.
	ranked bool
}

// current returns the record of the stream that is being edited. It is empty if an edit has
// removed that stream.
func (s *shrinker) current() *choice.Record { return streamAt(s.whole, s.path) }

// isShort reports whether the case is short enough for edits that take many tries and seldom help.
func (s *shrinker) isShort() bool { return s.whole.Len() <= 300 }

func streamAt(r *choice.Record, path []int) *choice.Record {
	for _, i := range path {
		if i >= len(r.Forks) {
			return &choice.Record{}
		}
		r = r.Forks[i]
	}
	return r
}

// try reports whether replacing the current stream by edited is an improvement, and if so keeps it.
func (s *shrinker) try(edited *choice.Record) bool {
	return s.tryWhole(replaceAt(s.whole, s.path, edited))
}

func (s *shrinker) tryWhole(candidate *choice.Record) bool {
	hash := s.hash(candidate)
	if s.tried[hash] || s.stop() {
		return false
	}
	s.tried[hash] = true
	better := s.test(candidate)
	if better != nil {
		s.whole = better
	}
	return better != nil
}

func (s *shrinker) hash(r *choice.Record) (hash uint64) {
	mix := func(n uint64) {
		hash = (hash ^ n) * 0x9E3779B97F4A7C15
		hash ^= hash >> 29
	}
	for i := range r.Choices {
		c := &r.Choices[i]
		mix(1 + uint64(c.Kind)<<1 + uint64(c.Role)<<8 + choice.OfBool(c.Negative).Bits<<16)
		mix(c.Bits)
		if c.Data != "" {
			mix(maphash.String(s.seed, c.Data))
		}
	}
	for _, fork := range r.Forks {
		mix(s.hash(fork) + 1)
	}
	return hash
}

func replaceAt(r *choice.Record, path []int, edited *choice.Record) *choice.Record {
	if len(path) == 0 {
		return edited
	}
	if path[0] >= len(r.Forks) {
		return r
	}
	return r.ReplaceFork(path[0], replaceAt(r.Forks[path[0]], path[1:], edited))
}

// onEachStream runs passes on a stream and then on its forks.
func (s *shrinker) onEachStream(path []int, passes func(*shrinker)) {
	s.path = path
	passes(s)
	for i := 0; i < len(streamAt(s.whole, path).Forks) && !s.stop(); i++ {
		s.onEachStream(append(slices.Clip(path), i), passes)
	}
}
