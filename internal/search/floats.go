package search

import (
	"math"

	"github.com/purehegel/purehegel/internal/choice"
)

// A floatStyle is a way to make floats.
type floatStyle uint8

const (
	unpickedFloats floatStyle = iota
	evenly                    // anywhere between finite bounds
	everyday                  // of the magnitudes that people use, which are a sliver of all floats
	decimals                  // with a few decimal digits
	wholeNumbers              // and halves
	anyBits
	specials
	mixedFloats // each in any of the other styles
)

var floatStyles = [...]floatStyle{
	evenly, evenly, evenly, evenly, evenly, everyday, decimals, decimals, wholeNumbers, anyBits, anyBits, specials,
	mixedFloats, mixedFloats, mixedFloats, mixedFloats,
}

// floats makes the floats of a case.
type floats struct {
	*style
	kind     floatStyle
	exponent int // of the case's everyday numbers
	count    int
}

func (g *floats) begin() { g.kind, g.count = unpickedFloats, 0 }

func (g *floats) next(f *choice.FloatRange, earlier []choice.Choice) float64 {
	if g.kind == unpickedFloats {
		g.kind, g.exponent = pick(g.style, floatStyles[:]), g.below(40)-8
	}
	g.count++
	x := f.Round(g.aim(f, earlier))
	const tries = 8
	for i := 0; !f.Contains(x); i++ {
		switch {
		case i == tries:
			return f.NearZero()
		case isBounded(f):
			x = f.Between(g.fraction())
		case i%2 == 0:
			x = g.inStyle(f, mixedFloats)
		case math.IsInf(f.Min, 0):
			x = f.Max - math.Abs(g.inStyle(f, mixedFloats))
		default:
			x = f.Min + math.Abs(g.inStyle(f, mixedFloats))
		}
		x = f.Round(x)
	}
	return x
}

func isBounded(f *choice.FloatRange) bool { return !math.IsInf(f.Min, 0) && !math.IsInf(f.Max, 0) }

// aim proposes a number, which may be out of range.
func (g *floats) aim(f *choice.FloatRange, earlier []choice.Choice) float64 {
	switch {
	case g.retries > 0:
		return g.inStyle(f, mixedFloats)
	case g.sweep >= 0 && g.count == 1:
		return special(f, g.sweep)
	case g.sweep >= 0 && g.oneIn(2):
		return special(f, (g.sweep+g.count*(g.sweep%3))%specialCount)
	case g.sixteenths(g.reuse):
		if c, ok := pickEarlier(g.style, earlier, choice.Float); ok {
			return g.near(f, c.Float())
		}
	case g.sixteenths(g.literal / 2):
		set := g.loadLiterals()
		if x, ok := pickLiteral(g.style, set.Floats, set.Own.Floats); ok && !g.oneIn(3) {
			return g.near(f, x)
		}
		if n, ok := pickLiteral(g.style, set.Integers, set.Own.Integers); ok {
			return g.near(f, float64(n))
		}
	}
	return g.inStyle(f, g.kind)
}

// near returns x or a number that is simply related to it.
func (g *floats) near(f *choice.FloatRange, x float64) float64 {
	switch g.below(12) {
	case 0, 1:
		return neighbour(f, x, math.Inf(1))
	case 2, 3:
		return neighbour(f, x, math.Inf(-1))
	case 4:
		return x + 1
	case 5:
		return x - 1
	case 6:
		return -x
	default:
		return x
	}
}

func neighbour(f *choice.FloatRange, x, toward float64) float64 {
	if f.Width == 32 {
		return float64(math.Nextafter32(float32(x), float32(toward)))
	}
	return math.Nextafter(x, toward)
}

func (g *floats) inStyle(f *choice.FloatRange, kind floatStyle) float64 {
	exponent := g.exponent
	if kind == mixedFloats {
		kind, exponent = pick(g.style, floatStyles[:12]), g.below(40)-8
	}
	sign := 1.0
	if f.Max <= 0 {
		sign = -1
	} else if f.Min < 0 {
		sign = [...]float64{1, 1, -1}[g.below(3)]
	}
	switch {
	case kind == evenly && isBounded(f):
		return f.Between(g.fraction())
	case kind == evenly && g.oneIn(2), kind == anyBits:
		word := g.word()
		if g.oneIn(16) {
			word &^= 0x7FF << 52 // Without an exponent, it is subnormal.
		}
		if f.Width == 32 {
			return math.Copysign(float64(math.Float32frombits(uint32(word>>32))), sign)
		}
		return math.Copysign(math.Float64frombits(word), sign)
	case kind == decimals:
		return sign * float64(g.anyMagnitude(1<<20)) / pick(g.style, []float64{10, 100, 100, 1000})
	case kind == wholeNumbers:
		return sign * float64(g.anyMagnitude(1<<(exponent+10))) / pick(g.style, []float64{1, 1, 2})
	case kind == specials:
		return g.near(f, special(f, g.below(specialCount)))
	default:
		return sign * g.fraction() * (float64(uint64(1)<<(exponent+8)) / (1 << 8))
	}
}

// specialCount is the number of special floats. There is a sweep for each.
const specialCount = sweeps

// special returns a float at which programs often go wrong. It may be out of range.
func special(f *choice.FloatRange, i int) float64 {
	largest, smallest, smallestNormal, lastInteger := math.MaxFloat64, math.SmallestNonzeroFloat64, 0x1p-1022, 0x1p53
	if f.Width == 32 {
		largest, smallest, smallestNormal, lastInteger = math.MaxFloat32, math.SmallestNonzeroFloat32, 0x1p-126, 0x1p24
	}
	lo, hi := max(f.Min, -largest), min(f.Max, largest)
	switch i {
	case 0:
		return math.NaN()
	case 1:
		return math.Copysign(0, -1)
	case 2:
		return math.Inf(1)
	case 3:
		return math.Inf(-1)
	case 4:
		return neighbour(f, lo, hi)
	case 5:
		return neighbour(f, hi, lo)
	}
	return [specialCount - 6]float64{
		0, lo, hi, 1, -1, 0.5, 0.1, smallest, -smallest, smallestNormal, lastInteger, -lastInteger, lastInteger + 2,
		0x1p31, -0x1p31, 0x1p31 - 1, 0x1p32, 0x1p63, -0x1p63, 0x1p64, 0x1p32 - 1,
		1e21, 1e-7, largest / 4, -0.5, 2.5, math.MaxFloat32,
	}[i-6]
}
