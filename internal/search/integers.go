package search

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/purehegel/purehegel/internal/choice"
)

// An integerStyle is a way to make integers.
type integerStyle uint8

const (
	unpicked     integerStyle = iota
	smallNumbers              // near 0, so that they often collide
	oneMagnitude              // of the same length in bits throughout the case
	uniformly
	landmarks // near the numbers at which representations change
	edges     // at or next to a bound or 0
	stepping  // each a little past the last
	ascending // like stepping, but from 0 upward in each outermost value
	mixed     // each in any of the other styles
)

var integerStyles = [...]integerStyle{
	smallNumbers, smallNumbers, smallNumbers, oneMagnitude, oneMagnitude, oneMagnitude, uniformly, uniformly, uniformly,
	landmarks, landmarks, edges, stepping, mixed, mixed, mixed,
}

// integers makes the integers of a case. All arithmetic on their bits wraps around, so it
// serves signed and unsigned ranges alike.
type integers struct {
	*style
	kind integerStyle
	// scale picks the case's magnitudes: it is a fraction of 256.
	scale uint8
	// negatives is how many numbers in 16 are negative, where the style has a choice.
	negatives uint8
	// lookups is how many numbers in 16 repeat an earlier one, among those that follow a collection.
	lookups uint8
	// count is how many integers the case has made, and lastCount how many the case before did.
	count, lastCount int
	last             uint64
	// sawSpan is whether the case has begun any compound value.
	sawSpan bool
	// height is how far the style ascending has got.
	height uint64
}

func (g *integers) begin() {
	g.lastCount = g.count
	g.kind, g.count, g.sawSpan = unpicked, 0, false
}

func (g *integers) pickStyle() {
	word := g.word()
	g.kind, g.scale, g.negatives = integerStyles[word%16], uint8(word>>8), [4]uint8{0, 0, 8, 8}[word>>4%4]
	g.lookups = [4]uint8{4, 12, 16, 16}[word>>24%4]
	if word>>16%16 == 0 {
		g.negatives = 16
	}
}

// ascend gives the case the style ascending.
func (g *integers) ascend() {
	g.pickStyle()
	g.kind, g.height = ascending, 0
}

func (g *integers) next(r *choice.Request, earlier []choice.Choice) uint64 {
	if g.kind == unpicked {
		g.pickStyle()
	}
	v, ok := g.aim(r, earlier)
	if !ok || !r.InRange(v) {
		v = r.Min + g.upTo(r.Max-r.Min)
	}
	g.count++
	g.last = v
	return v
}

// aim proposes a number, which may be out of range.
func (g *integers) aim(r *choice.Request, earlier []choice.Choice) (uint64, bool) {
	if g.retries > 0 {
		// What the case's style made was discarded, and probably would be again.
		return g.inStyle(r, [2]integerStyle{mixed, uniformly}[g.word()%2]), true
	}
	if g.sweep >= 0 {
		if v, ok := g.swept(r); ok {
			return v, true
		}
	}
	const narrow = 16 // A range this narrow mostly stands for a set of alternatives.
	if r.Max-r.Min < narrow && (g.scale%2 == 0 || g.sixteenths(8)) {
		return 0, false
	}
	reuse := g.reuse
	switch {
	case g.sawSpan && r.Nesting == 0 && !r.InTree && followsStructure(earlier):
		reuse = max(reuse, g.lookups)
	case g.kind == ascending:
		return g.inStyle(r, ascending), true
	}
	roll := uint8(g.word())
	if len(earlier) > 0 && roll%16 < reuse {
		if c, ok := pickEarlier(g.style, earlier, choice.Integer); ok && r.InRange(c.Bits) {
			return g.near(c.Bits, earlier), true
		}
	}
	if roll/16 < g.literal/2 {
		set := g.loadLiterals()
		if n, ok := pickLiteral(g.style, set.Integers, set.Own.Integers); ok && r.InRange(uint64(n)) {
			return uint64(n + g.nudge()), true
		}
	}
	return g.inStyle(r, g.kind), true
}

// followsStructure reports whether a collection or a tree has just ended. A number that comes
// then is often meant to be found in it.
func followsStructure(earlier []choice.Choice) bool {
	const nearby = 8
	for i := len(earlier) - 1; i >= max(len(earlier)-nearby, 0); i-- {
		if earlier[i].Role == choice.More {
			return !earlier[i].Bool()
		}
	}
	return false
}

// near returns v or a number that is simply related to it.
func (g *integers) near(v uint64, earlier []choice.Choice) uint64 {
	if roll := uint64(g.nibble()); roll < 15 {
		return v + uint64(g.nudge())*min(roll/4, 1) // A quarter more stay as they are.
	}
	other, _ := pickEarlier(g.style, earlier, choice.Integer)
	return pick(g.style, []uint64{-v, 2 * v, v + other.Bits, v - other.Bits})
}

// swept returns the boundary that the sweep gives this integer, if it gives one.
//
// The first 25 sweeps form an orthogonal array: any two of five integers in a row meet every
// pair of the five extremes. The next ones give the neighbours of the bounds.
func (g *integers) swept(r *choice.Request) (uint64, bool) {
	const extremes = 5
	first, stride := g.sweep%extremes, g.sweep/extremes
	switch {
	case r.Nesting > 0 && g.count >= 2*extremes:
		return 0, false
	case stride == extremes && first < 2:
		return [2]uint64{r.Min + 1, r.Max - 1}[first], true
	case stride >= extremes, stride > 0 && g.lastCount == 1:
		return 0, false // With one integer in a case, the later rows would only repeat the first.
	}
	return g.extreme(r, (first+g.count*stride)%extremes), true
}

// extreme returns a bound, 0, -1 or 1. Where the range lacks one of those, it returns the
// neighbour of a bound.
func (g *integers) extreme(r *choice.Request, i int) uint64 {
	v := [...]uint64{r.Min, r.Max, 0, 1<<64 - 1, 1}[i]
	switch {
	case i < 2 || r.InRange(v) && v != r.Min && v != r.Max:
		return v
	case i == 3:
		return r.Max - 1
	default:
		return r.Min + uint64(i/2)
	}
}

func (g *integers) inStyle(r *choice.Request, kind integerStyle) uint64 {
	width, scale := r.Max-r.Min, int(g.scale)
	if kind == mixed {
		word := g.word()
		kind, scale = integerStyles[word%12], int(uint8(word>>8))
	}
	switch kind {
	case smallNumbers:
		return g.fromZero(r, g.upTo(min(width, 2<<(scale%7)-1)))
	case oneMagnitude:
		length := 1 + scale*bits.Len64(width)/256
		return g.fromZero(r, g.word()>>(64-length))
	case landmarks:
		v := g.landmark(width)
		if r.Signed && int64(r.Min) < 0 && g.nibble() < 5 {
			v = -v
		}
		return v + uint64(g.nudge())
	case edges:
		return g.extreme(r, g.below(5)) + uint64(g.nudge())
	case ascending:
		g.height += 1 + g.upTo(2<<(scale%4)-1)
		return r.NearestZero() + g.height
	case stepping:
		if g.count == 0 || !r.InRange(g.last) {
			return g.inStyle(r, mixed)
		}
		step := 1 + g.upTo(1<<(scale%4*2)-1)
		if scale >= 176 {
			step = -step
		}
		return g.last + step
	default:
		return r.Min + g.upTo(width)
	}
}

// fromZero returns the number at the given distance from the one nearest 0.
func (g *integers) fromZero(r *choice.Request, distance uint64) uint64 {
	zero := r.NearestZero()
	below, above := zero-distance, zero+distance
	if zero == r.Max {
		return below
	}
	if zero != r.Min && g.nibble() < g.negatives {
		above = below
	}
	return above
}

var (
	// timeUnits are the units of time and of calendars.
	timeUnits = [...]uint64{7, 12, 24, 60, 365, 1000, 3600, 86_400, 1e9, 60e9, 3600e9, 86_400e9}
	// typeLimits are the widths in bits of integer types, of variable-length encodings, and of
	// the integers that floats can hold.
	typeLimits = [...]int{7, 8, 14, 15, 16, 24, 31, 32, 53, 63}
)

// landmark returns a number at which some representation changes, mostly not far above limit.
func (g *integers) landmark(limit uint64) uint64 {
	length := max(bits.Len64(limit), 1)
	switch g.below(8) {
	case 0:
		return uint64(math.Pow10(g.below(1 + length*3/10)))
	case 1:
		return pick(g.style, timeUnits[:]) * (1 + g.anyMagnitude(7))
	case 2, 3, 4:
		return 1 << g.below(length)
	default:
		exponent := pick(g.style, typeLimits[:])
		if exponent >= length {
			exponent %= length
		}
		return 1 << exponent
	}
}

func (g *integers) nextBig(bounds *choice.BigRange, earlier []choice.Choice) *big.Int {
	const word = 64
	length := 8 * bounds.Size()
	one := big.NewInt(1)
	var n *big.Int
	switch roll := g.below(8); {
	case roll == 0 || g.sweep == 0 || g.sweep == 1:
		n = new(big.Int).Set(bounds.Min)
		if g.sweep == 1 || g.sweep != 0 && g.oneIn(2) {
			n.Set(bounds.Max)
		}
		if g.sweep < 0 {
			n.Add(n, big.NewInt(g.nudge()))
		}
	case roll <= 3 || g.sweep >= 2 && g.sweep < 5:
		n = big.NewInt(int64(g.next(&choice.Request{Signed: true, Min: 1 << 63, Max: 1<<63 - 1}, earlier)))
	case roll == 4:
		// These are the limits of the types that hold one word, or a few.
		n = new(big.Int).Lsh(one, uint(word<<g.below(3)-g.below(2)))
		n.Add(n, big.NewInt(g.nudge()))
	default:
		n = g.randomBig(1 + g.below(length))
	}
	if c, ok := pickEarlier(g.style, earlier, choice.Big); ok && g.sixteenths(g.reuse) {
		n.Add(c.Big(), big.NewInt(g.nudge()))
	} else if g.sweep < 0 && bounds.Min.Sign() < 0 && g.oneIn(3) {
		n.Neg(n)
	}
	if !bounds.Contains(n) {
		return bounds.Wrap(n.Abs(n))
	}
	return n
}

// randomBig returns a uniform number of up to the given length in bits.
func (g *integers) randomBig(length int) *big.Int {
	data := make([]byte, (length+7)/8)
	for i := range data {
		data[i] = byte(g.word())
	}
	n := new(big.Int).SetBytes(data)
	return n.Rsh(n, uint(8*len(data)-length))
}

func (g *integers) uniformBig(bounds *choice.BigRange) *big.Int {
	return bounds.Wrap(g.randomBig(8*bounds.Size() + 16))
}
