package hegel

import (
	"fmt"
	"iter"
	"math"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/machine"
	"github.com/purehegel/purehegel/internal/stats"
)

// This file has the methods of T that make choices, or that tell the search about a case.

// Chance draws true with probability p. It shrinks to false. Unless the property calls [T.Cover],
// the search may make the rarer outcome more common, as when it tries every input of a small space.
func (t *T) Chance(p float64) bool {
	s := draw.Of(t)
	if !(0 <= p && p <= 1) {
		s.Misusef("Chance(%v): a probability must be from 0 to 1", p)
	}
	var look *draw.Look[bool]
	if s.Case().Capture {
		look = &draw.Look[bool]{Show: func(v bool) *journal.Shown {
			shown := draw.Snapshot(s, v)
			shown.Unnamed = fmt.Sprintf("t.Chance(%v) is %v", p, v)
			return shown
		}}
	}
	return draw.Value(s, look, func() bool { return s.Bool(p) })
}

// loopLabel labels the span of a [T.Loop].
const loopLabel = 0x6c6f6f70_00000000

// Loop yields 0, 1, 2 and so on, from min to max times. The shrinker can delete any
// iteration along with its draws, which it cannot always do for a loop over a drawn count.
//
//	for range t.Loop(1, 20) {
//		queue.Push(gen.Int[int]().Draw(t))
//	}
func (t *T) Loop(min, max int) iter.Seq[int] {
	s := draw.Of(t)
	if min < 0 || min > max {
		s.Misusef("Loop(%d, %d): the bounds must have 0 <= min <= max", min, max)
	}
	if min > choice.MaxChoices && !s.Case().Unbounded {
		s.Misusef("Loop(%d, %d) is past the engine's limit of %d draws in a case: lower min", min, max, choice.MaxChoices)
	}
	return func(yield func(int) bool) { draw.Loop(s, loopLabel, min, max, yield) }
}

// Steps runs a state machine: a random history of its rules, with its invariants checked
// at the start and after every step. A failure shrinks to the shortest history. The state
// is whatever the parts close over, so create it inside the property.
//
// A failed assumption, an exhausted filter or an empty pool rejects that step alone. If no
// case ever completes a step, the test fails.
func (t *T) Steps(parts ...Part) {
	s := draw.Of(t)
	m := &machine.Machine[*T]{Spec: stateMachine{Steps: 50, Workers: 1, Rules: make([]machine.Rule[*T], 0, len(parts))}, NewT: t.inner}
	for _, part := range parts {
		if part == nil {
			s.Misusef("Steps was given a nil part")
		}
		s.Misuse(part.addTo(&m.Spec))
	}
	if len(m.Rules) == 0 {
		s.Misusef("Steps has no rules, so it would check nothing: give it a Rule, or Methods")
	}
	defer t.endSteps.Store(t.endSteps.Swap(&m.Ended))
	m.Run(s, t)
}

// inner returns a T for s that is in the same part as t, and whose EndSteps sets ended.
func (t *T) inner(s *draw.Stream, ended *atomic.Bool) *T {
	inner := &T{place: t.place, handle: s.Handle()}
	inner.endSteps.Store(ended)
	return inner
}

// EndSteps, called from a rule, makes this step the last. The rule runs on to its end,
// the invariants are checked once more, and [T.Steps] returns. In a concurrent machine, the
// other workers first finish their round.
func (t *T) EndSteps() {
	ended := t.endSteps.Load()
	if ended == nil {
		draw.Of(t).Misusef("EndSteps was called outside Steps: call it from a rule, on the T that the rule is given")
	}
	ended.Store(true)
}

// Event counts the case under label. With go test -v or [Statistics], the run prints each
// label's share of the cases.
func (t *T) Event(label string) {
	draw.Of(t).Observe(stats.Observation{Kind: stats.Event, Label: label, Hit: true})
}

// Cover is like [T.Event] if hit, and fails the test unless at least minShare of the cases
// hit label, and at least one. If too few cases hit, more are run, until the shortfall is
// statistically certain or gone. Call it in every case: a label that is never named is not missed.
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
// error or a queue's length. A case's highest score for each label counts, and the report
// of a failure gives the highest of the run.
func (t *T) Target(label string, score float64) { t.measure(stats.Target, "Target", label, score) }

func (t *T) measure(kind stats.Kind, method, label string, value float64) {
	s := draw.Of(t)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.Misusef("%s(%q, %v): the number must be finite", method, label, value)
	}
	s.Observe(stats.Observation{Kind: kind, Label: label, Value: value})
}
