// Package choice defines what a test case is made of, and where it can come from.
//
// A case is a sequence of typed choices. A generator describes each choice that it needs
// with a [Request], and a [Source] answers with a [Choice]. The choices of one execution
// form a [Record], which can be stored, edited and replayed.
//
// This package has the two sources that need nothing else: [Replay] and [Input].
package choice

import (
	"math"
	"math/big"
	"slices"
)

// A Kind is the type of a choice.
type Kind uint8

// The kinds of choice.
const (
	// Hole stands in an edited record for choices that are left open. See [OneHole], [SpanHole] and [RankHole].
	Hole Kind = iota
	Boolean
	Integer // fits in an int64 or a uint64
	Big     // any other integer
	Float
	Bytes
	Text
	Fork // the start of another goroutine's record
)

// A Role says what a generator uses a choice for. Sources and the shrinker use it to treat
// structure differently from data. It is not stored.
type Role uint8

// The roles of a choice.
const (
	Value  Role = iota // data that the property sees
	Branch             // which of several alternatives follows
	More               // whether another element, child or step follows
	Pick               // which value of a pool is used
	Tuning             // changes how likely later choices are, but not what they can be
	Mishap             // whether a call of the code under test goes wrong
	// Sentence is Value for text of a grammar, which only the engine can edit and keep valid.
	Sentence
	Date  // a count of days from Request.Base
	Clock // a count of nanoseconds from Request.Base
	// ClockOfDate is Clock for the time part of an instant. [Layout1] draws the two differently.
	ClockOfDate
)

// A Choice is one decision of a case. It is an immutable value.
type Choice struct {
	Kind Kind
	Notes
	// Bits holds a Boolean as 0 or 1, an Integer, a Float's bits, or a Fork's index in Record.Forks.
	Bits uint64
	// Data holds Bytes, Text, or a Big in little-endian two's complement.
	Data string
}

// Notes are the small fields of a [Choice]. They are grouped because the compiler keeps a struct
// in registers only if it has at most four fields, which makes a draw a fifth faster.
type Notes struct {
	Role Role
	// Forced is whether the generator allowed no other value.
	Forced bool
	// Negative is whether an Integer's Bits are to be read as a negative int64.
	Negative bool
	// Least is whether the choice is known to need no lowering. Only [NewCandidate] sets it.
	Least bool
}

// OfBool returns a Boolean choice.
func OfBool(b bool) Choice {
	if b {
		return Choice{Kind: Boolean, Bits: 1}
	}
	return Choice{Kind: Boolean}
}

// OfInt returns an Integer choice.
func OfInt(n int64) Choice {
	return Choice{Kind: Integer, Notes: Notes{Negative: n < 0}, Bits: uint64(n)}
}

// OfUint returns an Integer choice.
func OfUint(n uint64) Choice { return Choice{Kind: Integer, Bits: n} }

// OfBig returns an Integer choice if n fits in one, and otherwise a Big.
func OfBig(n *big.Int) Choice {
	switch {
	case n.IsInt64():
		return OfInt(n.Int64())
	case n.IsUint64():
		return OfUint(n.Uint64())
	default:
		return Choice{Kind: Big, Data: string(EncodeBig(n, n.BitLen()/8+1))}
	}
}

// OfFloat returns a Float choice.
func OfFloat(x float64) Choice { return Choice{Kind: Float, Bits: math.Float64bits(x)} }

// OfBytes returns a Bytes choice, with a copy of data.
func OfBytes(data []byte) Choice { return Choice{Kind: Bytes, Data: string(data)} }

// OfText returns a Text choice. text must be valid UTF-8.
func OfText(text string) Choice { return Choice{Kind: Text, Data: text} }

// OneHole returns a hole that stands for exactly one choice.
func OneHole() Choice { return Choice{} }

// SpanHole returns a hole that stands for every choice up to the end of the open span
// with the given depth.
func SpanHole(depth int32) Choice { return Choice{Bits: uint64(depth)} }

// RankHole returns a hole that stands for one choice, the one that [Request.Ranked] gives for rank.
func RankHole(rank int) Choice { return Choice{Notes: Notes{Role: Pick}, Bits: uint64(rank)} }

// Same reports whether c and other have the same value.
func (c Choice) Same(other Choice) bool {
	return c.Kind == other.Kind && c.Bits == other.Bits && c.Negative == other.Negative && c.Data == other.Data
}

// Bool returns the value of a Boolean.
func (c Choice) Bool() bool { return c.Bits != 0 }

// Float returns the value of a Float.
func (c Choice) Float() float64 { return math.Float64frombits(c.Bits) }

// Magnitude returns the absolute value of an Integer.
func (c Choice) Magnitude() uint64 {
	if c.Negative {
		return -c.Bits
	}
	return c.Bits
}

// Big returns the value of an Integer or a Big.
func (c Choice) Big() *big.Int {
	switch {
	case c.Kind == Big:
		return DecodeBig([]byte(c.Data))
	case c.Negative:
		return big.NewInt(int64(c.Bits))
	default:
		return new(big.Int).SetUint64(c.Bits)
	}
}

// EncodeBig returns n as size bytes of little-endian two's complement. n must fit.
func EncodeBig(n *big.Int, size int) []byte {
	if n.Sign() < 0 {
		n = new(big.Int).Add(n, powerOfTwo(8*size))
	}
	data := n.FillBytes(make([]byte, size))
	slices.Reverse(data)
	return data
}

// DecodeBig is the inverse of [EncodeBig].
func DecodeBig(data []byte) *big.Int {
	data = slices.Clone(data)
	slices.Reverse(data)
	n := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		n.Sub(n, powerOfTwo(8*len(data)))
	}
	return n
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }
