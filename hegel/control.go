package hegel

import (
	"iter"
	"math"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stats"
)

// Labels for the spans that this package opens.
const (
	loopLabel = 0x6c6f6f70_00000000
	stepLabel = 0x73746570_00000000
)

// Chance draws true with probability p. It shrinks to false.
func (t *T) Chance(p float64) bool {
	s := draw.Of(t)
	if !(0 <= p && p <= 1) {
		s.Misusef("Chance(%v): a probability must be from 0 to 1", p)
	}
	return draw.Leaf(s, func(l *draw.Locked) bool { return l.Bool(p) })
}

// Loop yields 0, 1, 2 and so on, from min to max times. The shrinker can delete any
// iteration along with its draws, which it cannot do for a loop over a drawn count.
//
//	for range t.Loop(1, 20) {
//		queue.Push(gen.Int[int]().Draw(t))
//	}
func (t *T) Loop(min, max int) iter.Seq[int] {
	s := draw.Of(t)
	if min < 0 || min > max {
		s.Misusef("Loop(%d, %d): the bounds must have 0 <= min <= max", min, max)
	}
	if min > draw.MaxChoices && !t.x.Unbounded {
		s.Misusef("Loop(%d, %d) is past the engine's limit of %d draws in a case: lower min", min, max, draw.MaxChoices)
	}
	return func(yield func(int) bool) { s.Loop(loopLabel, min, max, yield) }
}

// Go calls f on a new goroutine, with a T that has its own stream of draws: they are the
// same in a replay however goroutines are scheduled. A panic in f fails the case.
//
// When the property returns, the case waits for f before it cancels its context. If the
// case is cut short, it cancels first, and waits only a moment.
func (t *T) Go(f func(*T)) {
	s := draw.Of(t)
	s.SideEffect()
	fork := s.Fork("goroutine", 0)
	t.x.spawned.Store(true)
	t.x.spawn(&t.x.goroutines, fork, f)
}

// PauseFaults stops Antithesis from injecting faults until resume is called, as is wise
// while checking an invariant. Elsewhere it does nothing.
func (t *T) PauseFaults() (resume func()) {
	s := draw.Of(t)
	t.must("PauseFaults", s.PauseFaults(true))
	return func() { t.must("PauseFaults", s.PauseFaults(false)) }
}

// Event counts the case under label. With go test -v or [Statistics], the run prints each
// label's share of the cases.
func (t *T) Event(label string) {
	draw.Of(t).Observe(stats.Observation{Kind: stats.Event, Label: label, Hit: true})
}

// Cover is like [T.Event] if hit, and fails the test unless at least minShare of the cases
// hit label, and at least one. A run that falls short goes on past its count of cases
// until chance is ruled out. Call it in every case: a label that is never named is not missed.
func (t *T) Cover(label string, hit bool, minShare float64) {
	s := draw.Of(t)
	if !(0 <= minShare && minShare <= 1) {
		s.Misusef("Cover(%q) needs the share %v: it must be from 0 to 1, so 5%% is 0.05", label, minShare)
	}
	s.Observe(stats.Observation{Kind: stats.Cover, Label: label, Hit: hit, Value: minShare})
}

// Observe records a measurement. With go test -v or [Statistics], the run prints each
// label's least, mean and greatest.
func (t *T) Observe(label string, value float64) { t.measure(stats.Number, "Observe", label, value) }

// Target is [T.Observe] for a score that the search should try to maximize, such as an
// error or a queue's length. A case's highest score for each label counts.
func (t *T) Target(label string, score float64) { t.measure(stats.Target, "Target", label, score) }

func (t *T) measure(kind stats.Kind, method, label string, value float64) {
	s := draw.Of(t)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.Misusef("%s(%q, %v): the number must be finite", method, label, value)
	}
	s.Observe(stats.Observation{Kind: kind, Label: label, Value: value})
}
