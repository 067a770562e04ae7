package choice

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/alphabet"
)

// NoLimit is the upper bound of a length for which the user gave none.
const NoLimit = math.MaxInt

// Negligible is the probability of a boolean that may be true in a stored case, but need not be in a new one.
const Negligible = 1e-6

// A Request describes the choice that a generator needs. Which fields matter depends on Kind.
type Request struct {
	Kind Kind
	Role Role
	// Forced is whether a Boolean must be Value.
	Forced bool
	// Planned is whether Value is what the source's own [Planner] decided, for a Boolean
	// or an Integer. The source may still choose something else.
	Planned bool
	// Signed is whether an Integer's Min, Max and Value are to be read as int64.
	Signed bool
	// Nesting is the number of collections that the choice is inside, and Recursion the
	// number of generators that refer to themselves.
	Nesting, Recursion int16
	// InTree is whether the choice is part of a tree, or of a value whose generator refers to itself.
	InTree bool

	// Min and Max bound an Integer, or the length of Bytes or Text. They are inclusive.
	Min, Max uint64
	Value    uint64
	// Probability is how likely a Boolean is to be true.
	Probability float64
	// Weights, if set, say how likely each value of an Integer is, starting at 0.
	Weights []float64
	// Base is the day since 1 January 1970 at which a Date is 0, or the nanosecond since
	// midnight at which a Clock is 0.
	Base int64

	Floats FloatRange
	Bigs   *BigRange
	// A Text is either made of Letters, with a length from Min to Max, or it is in Language.
	Letters  *alphabet.Set
	Language Language
}

// A BigRange is the inclusive bounds of a Big.
type BigRange struct{ Min, Max *big.Int }

// Size returns how many bytes any number of the range needs in two's complement.
func (b *BigRange) Size() int { return max(b.Min.BitLen(), b.Max.BitLen())/8 + 1 }

// Wrap maps any n that is not negative into the range, counting from the number nearest 0.
// It changes n and returns it.
func (b *BigRange) Wrap(n *big.Int) *big.Int {
	count := new(big.Int).Sub(b.Max, b.Min)
	count.Add(count, big.NewInt(1))
	if b.Max.Sign() < 0 {
		return n.Sub(b.Max, n.Mod(n, count))
	}
	if b.Min.Sign() < 0 {
		n.Sub(n, b.Min)
	}
	return n.Add(n.Mod(n, count), b.Min)
}

// Contains reports whether n is in the range.
func (b *BigRange) Contains(n *big.Int) bool { return n.Cmp(b.Min) >= 0 && n.Cmp(b.Max) <= 0 }

// Lengths returns the bounds on the length of Bytes or Text.
func (r *Request) Lengths() (lo, hi int) { return int(r.Min), int(r.Max) }

// Integer returns the choice for the bits of an Integer.
func (r *Request) Integer(bits uint64) Choice {
	return Choice{Kind: Integer, Notes: Notes{Negative: r.Signed && int64(bits) < 0}, Bits: bits}
}

// InRange reports whether the bits of an Integer are from Min to Max. The subtractions wrap
// around, so this serves signed and unsigned bounds.
func (r *Request) InRange(bits uint64) bool { return bits-r.Min <= r.Max-r.Min }

// NearestZero returns the bits of the simplest Integer.
func (r *Request) NearestZero() uint64 {
	if !r.Signed {
		return r.Min
	}
	return uint64(min(max(0, int64(r.Min)), int64(r.Max)))
}

// OnlyBoolean returns the value of a Boolean that has only one.
func (r *Request) OnlyBoolean() (value, ok bool) {
	if r.Forced {
		return r.Value != 0, true
	}
	return r.Probability == 1, r.Probability == 0 || r.Probability == 1
}

// Allows reports whether c is a valid answer to r.
func (r *Request) Allows(c Choice) bool {
	if r.Kind == Big {
		return (c.Kind == Integer || c.Kind == Big) && r.Bigs.Contains(c.Big())
	}
	if c.Kind != r.Kind {
		return false
	}
	switch r.Kind {
	case Boolean:
		only, ok := r.OnlyBoolean()
		return !ok || only == c.Bool()
	case Integer:
		return r.InRange(c.Bits) && r.Integer(c.Bits).Negative == c.Negative
	case Float:
		return r.Floats.Contains(c.Float())
	case Bytes:
		return r.InRange(uint64(len(c.Data)))
	default:
		if r.Language != nil {
			return r.Language.Contains(c.Data)
		}
		return r.InRange(uint64(utf8.RuneCountInString(c.Data))) && r.Letters.HasAll(c.Data)
	}
}

// Simplest returns the choice toward which r's answers shrink. Its errors are those of
// [Language.Compose].
func (r *Request) Simplest() (Choice, error) {
	switch r.Kind {
	case Boolean:
		only, _ := r.OnlyBoolean()
		return OfBool(only), nil
	case Integer:
		return r.Integer(r.NearestZero()), nil
	case Big:
		return OfBig(r.Bigs.Wrap(new(big.Int))), nil
	case Float:
		return OfFloat(r.Floats.NearZero()), nil
	case Bytes:
		return OfBytes(make([]byte, r.Min)), nil
	default:
		if r.Language != nil {
			text, err := r.Language.Compose(nil, simplestParts{})
			return OfText(string(text)), err
		}
		return OfText(simplestText(r.Letters, int(r.Min))), nil
	}
}

// Ranked returns one of a sequence of simple answers that starts with the simplest. They differ
// from each other if r has enough answers, and is not for a language. r may not allow the result.
func (r *Request) Ranked(rank uint64) (Choice, error) {
	// spell writes rank with the given number of symbols, the shorter words first.
	spell := func(symbols uint64) (word []uint64) {
		for n := rank; n > 0 && len(word) < 64; n /= symbols {
			if r.Min == 0 {
				n--
			}
			word = append(word, n%symbols)
		}
		word = append(word, make([]uint64, max(int(r.Min)-len(word), 0))...)
		slices.Reverse(word)
		return word
	}
	switch {
	case r.Kind == Integer:
		zero := r.NearestZero()
		switch both := min(r.Max-zero, zero-r.Min); {
		case (rank+1)/2 > both && r.Max-zero > both:
			return r.Integer(zero + rank - both), nil
		case (rank+1)/2 > both:
			return r.Integer(zero - rank + both), nil
		case rank%2 == 1:
			return r.Integer(zero + (rank+1)/2), nil
		default:
			return r.Integer(zero - rank/2), nil
		}
	case r.Kind == Float:
		return OfFloat(r.Floats.NearZero() + float64(rank)), nil
	case r.Kind == Bytes:
		var data []byte
		for _, symbol := range spell(256) {
			data = append(data, byte(symbol))
		}
		return OfBytes(data), nil
	case r.Kind == Text && r.Language == nil:
		letters := r.Letters
		if from := letters.Between(simplestLetter(letters), utf8.MaxRune); from.Len() > 1 {
			letters = from
		}
		var text []rune
		for _, symbol := range spell(uint64(min(letters.Len(), 10))) {
			text = append(text, letters.At(int(symbol)))
		}
		return OfText(string(text)), nil
	default:
		return r.Simplest()
	}
}

// Size returns an upper bound on the number of answers that r allows, which may be infinite.
func (r *Request) Size() float64 {
	switch r.Kind {
	case Boolean:
		if _, only := r.OnlyBoolean(); only {
			return 1
		}
		return 2
	case Integer:
		return float64(r.Max-r.Min) + 1
	case Big:
		width, _ := new(big.Int).Sub(r.Bigs.Max, r.Bigs.Min).Float64()
		return width + 1
	case Float:
		return math.Inf(1)
	case Bytes:
		return CountStrings(256, int(r.Min), int(r.Max))
	default:
		if r.Language != nil {
			return r.Language.Size()
		}
		return CountStrings(float64(r.Letters.Len()), int(r.Min), int(r.Max))
	}
}

// CountStrings returns how many strings of lo to hi symbols there are, given the number of symbols.
func CountStrings(symbols float64, lo, hi int) float64 {
	if symbols <= 1 {
		return float64(hi-lo) + 1
	}
	count := 0.0
	for length := lo; length <= hi && !math.IsInf(count, 0); length++ {
		count += math.Pow(symbols, float64(length))
	}
	return count
}

// simplestLetter is '0' where that is allowed, as in the engine.
func simplestLetter(letters *alphabet.Set) rune {
	if letters.Has('0') {
		return '0'
	}
	return letters.At(0)
}

func simplestText(letters *alphabet.Set, length int) string {
	return strings.Repeat(string(simplestLetter(letters)), length)
}

type simplestParts struct{}

func (simplestParts) Number(int) int      { return 0 }
func (simplestParts) Count(lo, _ int) int { return lo }

func (simplestParts) AppendText(dst []byte, letters *alphabet.Set, lo, _ int) []byte {
	return append(dst, simplestText(letters, lo)...)
}

// Simplest is the source whose every choice is the simplest.
type Simplest struct{}

// Choose implements [Source].
func (Simplest) Choose(r *Request, _ []Choice) (Choice, error) { return r.Simplest() }

// StartSpan implements [Source].
func (Simplest) StartSpan(uint64) {}

// StopSpan implements [Source].
func (Simplest) StopSpan(bool) {}

// Fork implements [Source].
func (Simplest) Fork() (Source, error) { return Simplest{}, nil }
