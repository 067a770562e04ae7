package hegel

import (
	"iter"

	"github.com/purehegel/purehegel/internal/draw"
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
