// Package search is the random source: it makes cases in Go, aimed at likely bugs.
//
// Each case first picks a style, and keeps it for all its choices: how large collections
// are, what kind of numbers and text it has, and how often it reuses an earlier value. A mix
// of extreme styles finds more bugs than one average style does.
//
// Some cases are made differently. A fixed set of early ones sweeps through the boundary
// values. A small input space is covered without repeats. When the property rejects most
// cases, or gives scores, most cases are variations of earlier ones.
//
// A seed gives the same cases on every platform, so this package avoids floating-point
// functions and fused operations whose results depend on the processor.
package search

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/literals"
	"github.com/purehegel/purehegel/internal/stats"
)

// Version changes whenever a seed may give other cases than before. A token that repeats a
// search holds it.
const Version = 2

// A Search is what the workers of one run share.
type Search struct {
	literals func() *literals.Set
	targets  bool
	space    space
}

// New returns a search of about budget cases. load, unless it is nil, returns the constants
// of the code under test. If targets is true, the search climbs toward high scores.
func New(budget int, load func() *literals.Set, targets bool) *Search {
	if load == nil {
		load = func() *literals.Set { return &literals.Set{} }
	}
	// Part of the budget goes to the engine. But the cases that are rejected cost none of it,
	// so a small search also follows a space that it may not be able to cover.
	limit := float64(0.8*float64(budget)) + min(3*float64(budget), 1000)
	s := &Search{literals: load, targets: targets}
	s.space.init(limit)
	return s
}

// Enumerating reports whether the input space may be small enough to cover, and is not
// covered yet. While it is true, a worker's cases depend on those of the other workers.
func (s *Search) Enumerating() bool { return !s.space.closed.Load() }

// Covered reports whether the search has made every possible case.
func (s *Search) Covered() bool { return s.space.covered.Load() }

// A Worker makes cases for one goroutine. They depend on its seed, on the numbers given to
// [Worker.Next], and on what it has observed.
type Worker struct {
	search   *Search
	source   source
	accepted accepted
	climber  climber
	// sawCover is whether any case has called Cover.
	sawCover bool
}

// NewWorker returns a worker of s.
func (s *Search) NewWorker(seed uint64) *Worker {
	w := &Worker{search: s}
	w.source.init(seed, s.literals)
	return w
}

// Next returns the source for the case with the given number, which counts the cases of all
// workers from 0. The source is valid until the next call.
func (w *Worker) Next(number int) choice.Source {
	s := &w.source
	s.begin(number)
	s.allRepeat = w.search.Covered()
	if w.sawCover && s.sawUneven {
		// The shares that Cover requires may rest on those odds, which only independent cases keep.
		w.search.space.closed.Store(true)
		return s
	}
	if w.search.Enumerating() {
		s.path.begin(&w.search.space)
		return s
	}
	// Most searches vary no case. Asking here spares them the two calls below.
	if s.sweep >= 0 || len(w.climber.peaks) == 0 && !w.accepted.needed() {
		return s
	}
	if record := w.climber.next(&s.style); record != nil {
		return newVariation(record, s)
	}
	if record := w.accepted.next(s); record != nil {
		return newVariation(record, s)
	}
	return s
}

// Filler returns the nth of many sources for the holes of a record. Every second one is at some
// boundary. It is valid until the next call.
func (w *Worker) Filler(nth int) choice.Source {
	const ordinary = 3 * sweeps // No case from this number on is a sweep.
	number := ordinary + nth
	if nth%2 == 0 {
		number = 3*(nth/2%sweeps) + 2
	}
	w.source.begin(number)
	return &w.source
}

// Observe tells w how a case ended, whichever source made it. It must be called once after
// each call of Next. It keeps none of its arguments.
func (w *Worker) Observe(passed bool, record *choice.Record, observations []stats.Observation) {
	w.source.end(record.Choices)
	w.accepted.observe(&w.source.style, passed, record)
	if len(observations) == 0 && w.climber.moved == nil {
		return
	}
	w.sawCover = w.sawCover || slices.ContainsFunc(observations, func(o stats.Observation) bool { return o.Kind == stats.Cover })
	if !passed {
		observations = nil
	}
	if w.search.targets {
		w.climber.observe(record, observations)
	}
}

// newVariation returns the source that replays an edited record, and fills its holes at random.
func newVariation(record *choice.Record, filler *source) choice.Source {
	filler.lengths.keepSmall(1 + filler.below(4))
	filler.growth = [...]float64{0, 0.5, 1, 1.3}[filler.below(4)]
	return choice.NewReplay(record, filler)
}
