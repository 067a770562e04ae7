package search

import (
	"math/rand/v2"
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/literals"
)

// A source is the random [choice.Source] and [choice.Planner] of one goroutine. It serves one
// case after another.
type source struct {
	style
	integers integers
	floats   floats
	lengths  lengths
	texts    texts
	instants instants

	path    path
	repeats *repeats // nil until a case has been short
	// allRepeat is whether every possible case has been made.
	allRepeat bool
	// branchSeed, unless it is 0, makes the case prefer some alternatives to others.
	branchSeed uint64
	// growth scales how likely a structure is to go on, where no plan decides that.
	growth float64
	// alike is how many more booleans are decided by the same random word, level. Each
	// still keeps its probability.
	alike uint8
	level uint64
	// depth is how many spans are open.
	depth int
	// sawUneven is whether any case has made a request for which isUneven holds.
	sawUneven bool
}

func (s *source) init(seed uint64, load func() *literals.Set) {
	s.state, s.loadLiterals = rand.NewPCG(seed, 0).Uint64(), load
	s.integers.style, s.floats.style, s.lengths.style, s.texts.style, s.instants.style = &s.style, &s.style, &s.style, &s.style, &s.style
	s.texts.lengths, s.texts.integers = &s.lengths, &s.integers
}

// begin starts a case. Each kind of choice picks its own style when it is first needed.
func (s *source) begin(number int) {
	word := s.word()
	s.style.begin(number, word)
	s.integers.begin()
	s.floats.begin()
	s.lengths.begin()
	s.texts.begin()
	s.instants.begin()
	s.growth, s.depth = 1, 0
	// A table takes the place of a branch on random bits, which the processor would often guess wrong.
	s.alike, s.level = [8]uint8{mostAlike}[word>>6%8], word
	s.branchSeed = [2]uint64{0, word}[word>>9%2]
}

// mostAlike limits the booleans that are alike, so that a loop on a coin still ends.
const mostAlike = 64

// end notes the choices of a case that has ended.
func (s *source) end(choices []choice.Choice) {
	if s.path.node != 0 {
		s.path.end()
	}
	if last := len(choices) - 1; 0 <= last && last < maxRepeatLen {
		if s.repeats == nil {
			s.repeats = new(repeats)
		}
		s.repeats.add(hashChoices(choices[:last], choices[last].Bits, choices[last].Data))
	}
}

// Choose implements [choice.Source].
func (s *source) Choose(r *choice.Request, earlier []choice.Choice) (choice.Choice, error) {
	const long = 256
	switch {
	case s.path.node != 0:
		c, err := s.propose(r, earlier)
		if err != nil {
			return c, err
		}
		return s.path.choose(r, c, func() (choice.Choice, error) { return s.uniform(r) })
	case r.Kind == choice.Boolean:
		return choice.OfBool(s.boolean(r)), nil
	case len(earlier) < maxRepeatLen && s.repeats != nil && r.Role == choice.Value && s.sweep < 0:
		if s.allRepeat {
			return s.proposeAnother(r, earlier)
		}
		const tries = 3
		c, err := s.propose(r, earlier)
		for i := 0; i < tries && err == nil && s.repeats.has(hashChoices(earlier, c.Bits, c.Data)); i++ {
			c, err = s.proposeAnother(r, earlier)
		}
		return c, err
	case len(earlier) > long && (r.Nesting == 0 || len(earlier) > 8*long) && s.sixteenths(1):
		// A loop may be waiting for a value that the style never gives, so a long case now and then leaves it.
		return s.proposeAnother(r, earlier)
	default:
		return s.propose(r, earlier)
	}
}

// proposeAnother returns a choice that does not keep to the style of the case.
func (s *source) proposeAnother(r *choice.Request, earlier []choice.Choice) (choice.Choice, error) {
	s.retries++
	c, err := s.propose(r, earlier)
	s.retries--
	return c, err
}

// propose returns a choice in the style of the case.
func (s *source) propose(r *choice.Request, earlier []choice.Choice) (choice.Choice, error) {
	switch r.Kind {
	case choice.Boolean:
		return choice.OfBool(s.boolean(r)), nil
	case choice.Integer:
		switch {
		case r.Planned && r.InRange(r.Value):
			return r.Integer(r.Value), nil
		case r.Role == choice.Value:
			return r.Integer(s.integers.next(r, earlier)), nil
		default:
			return r.Integer(s.index(r)), nil
		}
	case choice.Big:
		return choice.OfBig(s.integers.nextBig(r.Bigs, earlier)), nil
	case choice.Float:
		return choice.OfFloat(s.floats.next(&r.Floats, earlier)), nil
	case choice.Bytes:
		return s.texts.nextBytes(r, earlier), nil
	default:
		return s.texts.next(r, earlier)
	}
}

// isUneven reports whether r is for a value whose odds a generator or the user has set.
func isUneven(r *choice.Request) bool {
	return r.Kind == choice.Boolean && r.Role == choice.Value && r.Probability != 0.5 && !r.Forced
}

func (s *source) boolean(r *choice.Request) bool {
	if r.Forced || r.Planned {
		return r.Value != 0
	}
	s.sawUneven = s.sawUneven || isUneven(r)
	switch {
	case r.Role == choice.More && r.Probability < 1:
		return s.fraction() < min(float64(r.Probability*s.growth), max(r.Probability, 0.8))
	case s.alike > 0 && s.sixteenths(15):
		s.alike--
		return toFraction(s.level) < r.Probability
	default:
		return s.fraction() < r.Probability
	}
}

// uniform returns a choice in no style, so that each one that r allows is likely enough.
func (s *source) uniform(r *choice.Request) (choice.Choice, error) {
	switch r.Kind {
	case choice.Boolean:
		return choice.OfBool(s.oneIn(2)), nil
	case choice.Integer:
		return r.Integer(r.Min + s.upTo(r.Max-r.Min)), nil
	case choice.Big:
		return choice.OfBig(s.integers.uniformBig(r.Bigs)), nil
	default:
		return uniformText(&s.style, r)
	}
}

// index answers a request for an Integer that is no value.
func (s *source) index(r *choice.Request) uint64 {
	// A value with this many spans open is probably made by a function that calls itself without a limit.
	const deep = 16
	width := r.Max - r.Min
	switch {
	case r.Weights != nil:
		return uint64(s.byWeight(r.Weights))
	case r.Role == choice.Pick && s.oneIn(3):
		return r.Max // The latest value of a pool is the one whose history can still grow long.
	case r.Role != choice.Branch || s.retries > 0:
	case r.Recursion > 0 && s.lengths.spendNode(int(r.Recursion)), !r.InTree && s.depth > 2*deep && s.sixteenths(12):
		return r.Min // By convention, the first alternative does not recur.
	case s.branchSeed != 0 && (r.InTree || s.depth < deep):
		// Some bugs need an alternative to be absent, and others need many of the same one.
		const tries = 3
		for range tries {
			i := s.upTo(width)
			if (s.branchSeed+i*0x9E3779B97F4A7C15+width)*0xBF58476D1CE4E5B9>>63 == 0 {
				return r.Min + i
			}
		}
	}
	return r.Min + s.upTo(width)
}

func (s *source) byWeight(weights []float64) (picked int) {
	total := 0.0
	for i, weight := range weights {
		total += weight
		if float64(s.fraction()*total) < weight {
			picked = i
		}
	}
	return picked
}

// StartSpan implements [choice.Source].
func (s *source) StartSpan(uint64) {
	if s.depth == 0 {
		s.integers.height, s.integers.sawSpan = 0, true
	}
	s.depth++
	if s.path.node != 0 {
		s.path.startSpan()
	}
}

const manyDiscards = 6

// StopSpan implements [choice.Source].
func (s *source) StopSpan(discard bool) {
	if discard {
		s.retries++
		s.discards++
		if s.discards%manyDiscards == 0 {
			// The style does not suit the generator, as when a large set is to be made of few numbers.
			s.reuse, s.literal = 0, 0
			s.integers.pickStyle()
		}
	} else {
		s.retries = 0
	}
	s.depth--
	if s.path.node != 0 {
		s.path.stopSpan(discard)
	}
}

// Fork implements [choice.Source].
func (s *source) Fork() (choice.Source, error) {
	s.path.giveUp()
	fork := new(source)
	fork.init(s.word(), s.loadLiterals)
	fork.begin(s.number)
	return fork, nil
}

// Length implements [choice.Planner].
func (s *source) Length(lo, hi, nesting int) int { return s.lengths.next(lo, hi, nesting, maxElements) }

// Instant implements [choice.Planner].
func (s *source) Instant(lo, hi time.Time) time.Time { return s.instants.next(lo, hi) }

// Fraction implements [choice.Planner].
func (s *source) Fraction() float64 { return s.fraction() }

// maxRepeatLen is the most choices in a case that is checked for being a repeat. Longer
// cases seldom are one.
const maxRepeatLen = 3

// repeats remembers the hashes of recent short cases.
type repeats [1024]uint32

// hashChoices returns the hash of earlier and then one more choice, which has the given Bits and Data.
func hashChoices(earlier []choice.Choice, bits uint64, data string) uint64 {
	var hash uint64
	for i := range earlier {
		hash = addToHash(hash, earlier[i].Bits, earlier[i].Data)
	}
	return addToHash(hash, bits, data) * 0xBF58476D1CE4E5B9
}

func addToHash(hash, bits uint64, data string) uint64 {
	if n := len(data); n > 0 { // A false match only has a string made anew.
		hash += uint64(data[0]) | uint64(data[n/3])<<8 | uint64(data[n/2])<<16 | uint64(data[n-1])<<24 | uint64(n)<<32
	}
	hash = (hash + bits + 1) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func (r *repeats) add(hash uint64) { r[hash>>54] = uint32(hash>>16) | 1 }

// has reports whether a recent case had the given hash.
func (r *repeats) has(hash uint64) bool { return r[hash>>54] == uint32(hash>>16)|1 }
