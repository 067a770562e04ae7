package search

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/stats"
)

// A climber varies the case with the highest score of each Target label, to raise that score.
type climber struct {
	peaks []*peak
	// moved is the peak that the current case is a variation of, or nil.
	moved  *peak
	scores []stats.Observation // room for those of one case
}

// A peak is the best case so far for one label.
type peak struct {
	label  string
	score  float64
	record *choice.Record
	// steps holds, by the index of a number, how far to move it next. A step doubles when it
	// helps, and is halved and reversed when it does not.
	steps map[int]float64
	// at is the index of the number that is being moved, or -1.
	at int
	// failures counts the variations in a row that did not help.
	failures int
}

// maxPeaks limits the labels that are climbed, since a property can make labels from its draws.
const maxPeaks = 32

// next returns a variation of a peak, or nil if the next case should be made otherwise.
func (c *climber) next(s *style) *choice.Record {
	const warmUp, plateau = 10, 60
	if len(c.peaks) == 0 || s.number < warmUp {
		return nil
	}
	p := pick(s, c.peaks)
	if len(p.record.Choices) == 0 || s.oneIn(6) || p.failures > plateau && !s.oneIn(3) {
		return nil
	}
	c.moved = p
	// A number gets a few moves in a row, so that its step can settle.
	if p.at < 0 || p.at >= len(p.record.Choices) || !isNumber(&p.record.Choices[p.at]) || p.failures%3 == 2 {
		p.at = find(s, p.record.Choices, isNumber)
	}
	if p.at < 0 || hasStructure(p.record) && s.oneIn(3) {
		p.at = -1
		return vary(s, pick(s, edits[:]), p.record, p.record)
	}
	return p.record.Replace(p.at, p.at+1, p.move(s))
}

// hasStructure reports whether r has a choice that moving numbers would never change.
func hasStructure(r *choice.Record) bool {
	return slices.ContainsFunc(r.Choices, func(c choice.Choice) bool { return !c.Forced && !isNumber(&c) })
}

// fixDiscarded marks the choices whose values were not used as forced, so that they are not varied.
func fixDiscarded(r *choice.Record) {
	for _, span := range r.Spans {
		for i := span.Start; span.Discarded && i < span.End; i++ {
			r.Choices[i].Forced = true
		}
	}
}

func isNumber(c *choice.Choice) bool {
	return !c.Forced && c.Role == choice.Value && (c.Kind == choice.Integer || c.Kind == choice.Float && !math.IsNaN(c.Float()-c.Float()))
}

// move returns the number at p.at, moved by its step.
func (p *peak) move(s *style) choice.Choice {
	c := p.record.Choices[p.at]
	magnitude, least := float64(c.Magnitude()), 1.0
	if c.Kind == choice.Float {
		magnitude = math.Abs(c.Float())
		least = max(magnitude/(1<<40), math.SmallestNonzeroFloat64)
	}
	step := p.steps[p.at]
	if math.Abs(step) < least/2 || math.Abs(step) > 4*(magnitude+1<<32) {
		step = math.Ldexp(max(magnitude, 2), -1-s.below(3))
		if s.oneIn(2) {
			step = -step
		}
	}
	p.steps[p.at] = step
	if c.Kind == choice.Float {
		return choice.OfFloat(c.Float() + step)
	}
	whole := int64(math.Copysign(min(math.Ceil(math.Abs(step)), 1<<62), step))
	if !c.Negative && c.Bits > math.MaxInt64 {
		return choice.OfUint(c.Bits + uint64(whole))
	}
	return choice.OfInt(int64(c.Bits) + whole)
}

func (c *climber) observe(record *choice.Record, observations []stats.Observation) {
	moved, helped := c.moved, false
	c.moved, c.scores = nil, stats.BestScores(c.scores[:0], observations)
	for _, score := range c.scores {
		i := slices.IndexFunc(c.peaks, func(p *peak) bool { return p.label == score.Label })
		if i < 0 && len(c.peaks) < maxPeaks {
			i, c.peaks = len(c.peaks), append(c.peaks, &peak{label: score.Label, score: math.Inf(-1), at: -1, steps: map[int]float64{}})
		}
		if i >= 0 && score.Value > c.peaks[i].score {
			p := c.peaks[i]
			p.score, p.record, p.failures = score.Value, record.Clone(), 0
			fixDiscarded(p.record)
			helped = helped || p == moved
		}
	}
	switch {
	case moved == nil:
	case helped:
		moved.steps[moved.at] *= 2
	default:
		moved.steps[moved.at] /= -2
		moved.failures++
	}
}
