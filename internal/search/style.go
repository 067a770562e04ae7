package search

import (
	"math/bits"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/literals"
)

// A style is the random numbers of a stream, and what all kinds of choice in its current
// case have in common.
type style struct {
	state        uint64 // of the random numbers
	loadLiterals func() *literals.Set

	// number is the number of the case in its search. Early cases are small, so that a bug is
	// first met in a case that is quick to shrink.
	number int
	// sweep is the index of the case among those that sweep through the boundaries, or -1.
	sweep int
	// reuse is how many choices in 16 are based on an earlier one, and literal is how many are
	// based on a constant of the code under test.
	reuse, literal uint8
	// retries is how many values in a row have been discarded. Such a value is made in another way.
	retries int
	// discards is how many values the case has had discarded.
	discards int
}

// sweeps is how many cases sweep through the boundaries. They all fit in a run of 100 cases.
const sweeps = 33

// begin starts a case. It takes its decisions from the lowest six bits of a random word.
func (s *style) begin(number int, word uint64) {
	s.number, s.sweep, s.retries, s.discards = number, -1, 0, 0
	// Of these early cases, the engine makes those whose numbers are squares, and no square is 2 modulo 3.
	if number < 3*sweeps && number%3 == 2 {
		s.sweep = number / 3
	}
	s.reuse = [8]uint8{0, 0, 1, 2, 4, 4, 8, 12}[word%8]
	s.literal = [8]uint8{0, 0, 0, 0, 1, 2, 8, 16}[word>>3%8]
}

// word returns 64 random bits, by the wyrand algorithm. Most branches of this package wait for
// one, and the generators of math/rand/v2 take three times as long.
func (s *style) word() uint64 {
	s.state += 0xA0761D6478BD642F
	high, low := bits.Mul64(s.state, s.state^0xE7037ED1A0B428DB)
	return high ^ low
}

// upTo returns a uniform number from 0 to limit.
func (s *style) upTo(limit uint64) uint64 {
	if limit+1 == 0 {
		return s.word()
	}
	n, _ := bits.Mul64(s.word(), limit+1)
	return n
}

// below returns a uniform number from 0 to n-1.
func (s *style) below(n int) int {
	i, _ := bits.Mul64(s.word(), uint64(n))
	return int(i)
}

// bestOf returns the best of so many uniform numbers from 0 to n-1.
func (s *style) bestOf(tries, n int, better func(i, j int) bool) int {
	best := s.below(n)
	for range tries - 1 {
		if other := s.below(n); better(other, best) {
			best = other
		}
	}
	return best
}

// oneIn returns true with a probability of 1/n.
func (s *style) oneIn(n int) bool { return s.below(n) == 0 }

// sixteenths returns true with a probability of n/16.
func (s *style) sixteenths(n uint8) bool { return s.nibble() < n }

// nibble returns a uniform number from 0 to 15.
func (s *style) nibble() uint8 { return uint8(s.word() % 16) }

// fraction returns a uniform number that is at least 0 and less than 1.
func (s *style) fraction() float64 { return toFraction(s.word()) }

// toFraction makes a fraction of the highest 53 bits of word.
func toFraction(word uint64) float64 { return float64(word>>11) / (1 << 53) }

// anyMagnitude returns a number from 0 to limit whose length in bits is uniform.
func (s *style) anyMagnitude(limit uint64) uint64 {
	length := s.below(bits.Len64(limit) + 1)
	if length == 0 {
		return 0
	}
	least := uint64(1) << (length - 1)
	return least + s.upTo(min(least-1, limit-least))
}

// nudge returns 0 half of the time, otherwise mostly 1 or -1, and now and then a little more.
func (s *style) nudge() int64 {
	return int64(nudges[s.word()%uint64(len(nudges))])
}

var nudges = [64]int8{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 2, -2, 3, -3, 4, -5, 7, -8}

func pick[V any](s *style, values []V) V { return values[s.below(len(values))] }

// pickLiteral picks one of values, if there are any. The first own of them are from the
// package under test, and within each package the likeliest to matter come first.
func pickLiteral[V any](s *style, values []V, own int) (v V, ok bool) {
	if len(values) == 0 {
		return v, false
	}
	if own > 0 && !s.oneIn(4) {
		values = values[:own]
	}
	if s.oneIn(2) {
		values = values[:1+s.below(len(values))]
	}
	return pick(s, values), true
}

// pickEarlier picks one of the earlier values of the given kind, if it finds one in a few tries.
func pickEarlier(s *style, earlier []choice.Choice, kind choice.Kind) (choice.Choice, bool) {
	const tries = 8
	// It looks backward from a random place. Neighbours are related more often than others, so
	// places past the end stand for the end.
	n := len(earlier)
	from := min(s.below(n+1+n/8), n-1)
	for i := from; i > max(from-tries, -1); i-- {
		if c := &earlier[i]; c.Kind == kind && c.Role == choice.Value {
			return *c, true
		}
	}
	return choice.Choice{}, false
}
