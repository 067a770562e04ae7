package choice

import (
	"math"
	"strings"
)

// A Replay is the source that repeats a record. It takes a choice from another source
// wherever the record has a hole, has ended, or has a choice that the request does not allow.
type Replay struct {
	record *Record
	filler Source
	// limit is 0 unless the record is a candidate of the shrinker. It is then how many choices
	// a stream may make before it overruns.
	limit int

	next, made int
	depth      int32 // how many spans are open
	holeDepth  int32 // the depth of the span whose end closes the current hole, or 0
	misfit     bool
	extended   bool
	forks      []*Replay
}

// NewReplay returns a source for record, which it does not change. filler makes the other choices.
func NewReplay(record *Record, filler Source) *Replay { return &Replay{record: record, filler: filler} }

// NewCandidate returns a source for a record that the shrinker has edited. Its filler is
// [Simplest], but of text with a wrong letter it replaces only that letter. It overruns after limit
// choices, which must be positive.
func NewCandidate(record *Record, limit int) *Replay {
	return &Replay{record: record, filler: Simplest{}, limit: limit}
}

// take returns the record's next choice, or a hole if it has none.
func (p *Replay) take() Choice {
	if p.holeDepth > 0 {
		return OneHole()
	}
	if p.next == len(p.record.Choices) {
		p.extended = true
		return OneHole()
	}
	c := p.record.Choices[p.next]
	p.next++
	if c.Kind == Hole && c.Role != Pick && int32(c.Bits) <= p.depth {
		p.holeDepth = int32(c.Bits)
	}
	return c
}

// Choose implements [Source].
func (p *Replay) Choose(r *Request, earlier []Choice) (Choice, error) {
	p.made++
	if p.limit > 0 {
		return p.chooseForCandidate(r)
	}
	if c := p.take(); c.Kind != Hole {
		if r.Allows(c) {
			return c, nil
		}
		p.misfit = true
	}
	return p.filler.Choose(r, earlier)
}

func (p *Replay) chooseForCandidate(r *Request) (c Choice, err error) {
	if p.made > p.limit {
		return Choice{}, ErrOverrun
	}
	// Without one of its faults, a case may make more calls. They must not use up the later draws.
	if r.Role == Mishap && p.holeDepth == 0 && p.next < len(p.record.Choices) {
		if next := p.record.Choices[p.next]; next.Kind != Hole && next.Role != Mishap {
			return r.Simplest()
		}
	}
	switch c = p.take(); {
	case c.Kind == Hole && c.Role == Pick:
		c, err = r.Ranked(c.Bits)
		c.Least = true
	case c.Kind == Text && r.Kind == Text && r.Language == nil && !r.Letters.HasAll(c.Data):
		c = OfText(strings.Map(func(letter rune) rune {
			if r.Letters.Has(letter) {
				return letter
			}
			return simplestLetter(r.Letters)
		}, c.Data))
	}
	if err != nil || !r.Allows(c) {
		c, err = r.Simplest()
		c.Least = true
	} else if r.Kind == Boolean && c.Bool() {
		c.Least = false // An edit may have moved it from a place where it had to be true.
	}
	if r.Kind == Integer {
		c.Least = c.Bits == r.NearestZero() // Its bounds may have changed with an earlier choice.
	}
	if r.Kind == Float && c.Float() != math.Trunc(c.Float()) {
		c.Least = false // A bound such as 1.1 is the nearest to 0, but 1.5 is simpler.
	}
	return c, err
}

// StartSpan implements [Source].
func (p *Replay) StartSpan(label uint64) {
	p.depth++
	p.filler.StartSpan(label)
}

// StopSpan implements [Source].
func (p *Replay) StopSpan(discard bool) {
	p.depth--
	// A value that is discarded is made again, so its hole stays open.
	if p.depth < p.holeDepth && (!discard || p.depth+1 < p.holeDepth) {
		p.holeDepth = 0
	}
	p.filler.StopSpan(discard)
}

// Fork implements [Source].
func (p *Replay) Fork() (Source, error) {
	filler, err := p.filler.Fork()
	if err != nil {
		return nil, err
	}
	fork := &Replay{record: &Record{}, filler: filler, limit: p.limit}
	switch c := p.take(); c.Kind {
	case Fork:
		fork.record = p.record.Forks[c.Bits]
	case Hole:
	default:
		p.misfit = true
	}
	p.forks = append(p.forks, fork)
	return fork, nil
}

// A Fit says how well a record matched the requests of the case that replayed it.
type Fit struct {
	// Misfit is whether some recorded choice was not allowed.
	Misfit bool
	// Unused is whether some recorded choice was never asked for.
	Unused bool
	// Extended is whether the case went on past the end of the record.
	Extended bool
}

// Fit describes the replay, with all its forks. Call it once the case has ended.
func (p *Replay) Fit() Fit {
	fit := Fit{Misfit: p.misfit, Unused: p.next < len(p.record.Choices), Extended: p.extended}
	for _, fork := range p.forks {
		of := fork.Fit()
		fit = Fit{fit.Misfit || of.Misfit, fit.Unused || of.Unused, fit.Extended || of.Extended}
	}
	return fit
}
