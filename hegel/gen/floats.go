package gen

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
)

// A FloatGen generates floating-point numbers.
type FloatGen[V ~float32 | ~float64] struct {
	lo, hi float64
	exclusions
	bad *draw.Misuse
}

type exclusions struct{ noNaN, noInf, noSubnormal bool }

// Float generates any value of V: NaN, both infinities, -0, subnormals and the largest
// finite numbers all turn up. Any bound rules out NaN, and as a bound -0 is less than 0.
// The simplest is 0, then small whole numbers.
func Float[V ~float32 | ~float64]() FloatGen[V] {
	return FloatGen[V]{lo: math.Inf(-1), hi: math.Inf(1)}
}

// Min sets the least value.
func (g FloatGen[V]) Min(lo V) FloatGen[V] {
	g.lo, g.noNaN = float64(lo), true
	return g.checked()
}

// Max sets the greatest value.
func (g FloatGen[V]) Max(hi V) FloatGen[V] {
	g.hi, g.noNaN = float64(hi), true
	return g.checked()
}

// Above is Min with lo itself left out.
func (g FloatGen[V]) Above(lo V) FloatGen[V] { return g.Min(next(lo, math.Inf(1))) }

// Below is Max with hi itself left out.
func (g FloatGen[V]) Below(hi V) FloatGen[V] { return g.Max(next(hi, math.Inf(-1))) }

// next returns the neighbour of v, or NaN if it has none in that direction.
func next[V ~float32 | ~float64](v V, toward float64) V {
	switch {
	case float64(v) == toward:
		return V(math.NaN())
	case is32[V]():
		return V(math.Nextafter32(float32(v), float32(toward)))
	default:
		return V(math.Nextafter(float64(v), toward))
	}
}

func is32[V ~float32 | ~float64]() bool { return unsafe.Sizeof(V(0)) == 4 }

// NoNaN leaves out NaN.
func (g FloatGen[V]) NoNaN() FloatGen[V] {
	g.noNaN = true
	return g
}

// NoInf leaves out both infinities.
func (g FloatGen[V]) NoInf() FloatGen[V] {
	g.noInf = true
	return g.checked()
}

// Finite leaves out NaN and both infinities.
func (g FloatGen[V]) Finite() FloatGen[V] { return g.NoNaN().NoInf() }

// NoSubnormal leaves out the numbers nearest 0, which have less than full precision.
func (g FloatGen[V]) NoSubnormal() FloatGen[V] {
	g.noSubnormal = true
	return g.checked()
}

func (g FloatGen[V]) allowed() choice.FloatRange {
	width := uint8(64)
	if is32[V]() {
		width = 32
	}
	return choice.FloatRange{
		Min: g.lo, Max: g.hi, Width: width,
		Unusual: choice.Unusual{NaN: !g.noNaN, NoSubnormal: g.noSubnormal, Infinite: !g.noInf && (math.IsInf(g.lo, 0) || math.IsInf(g.hi, 0))},
	}
}

func (g FloatGen[V]) checked() FloatGen[V] {
	g.bad = nil
	if allowed := g.allowed(); !math.IsNaN(allowed.NearZero()) {
		return g
	}
	g.bad = draw.Misusef("no float from %v to %v is allowed: the minimum must not be above the maximum, "+
		"neither may be NaN, and NoInf and NoSubnormal must leave something between them", g.lo, g.hi)
	return g
}

// Draw returns a value for the case t.
func (g FloatGen[V]) Draw(t *hegel.T) V {
	if draw.Of(t).IsPlain() {
		return g.drawAs(t, journal.ScalarOf[V]())
	}
	return drawn(t, g)
}

func (g FloatGen[V]) draw(t *hegel.T) V { return g.drawAs(t, nil) }

func (g FloatGen[V]) drawAs(t *hegel.T, whole journal.Scalar) V {
	s := draw.Of(t)
	s.Misuse(g.bad)
	return g.fromBits(s.FloatAs(whole, g.allowed()))
}

func (FloatGen[V]) isSingle() bool         { return true }
func (g FloatGen[V]) isValid() bool        { return g.bad == nil }
func (FloatGen[V]) fromBits(bits uint64) V { return V(math.Float64frombits(bits)) }

func (g FloatGen[V]) request() choice.Request {
	return choice.Request{Kind: choice.Float, Floats: g.allowed()}
}

// Complex generates complex numbers, each part of which is any [Float]. The simplest is 0.
func Complex[V ~complex64 | ~complex128]() Generator[V] {
	if reflect.TypeFor[V]().Kind() == reflect.Complex64 {
		return ComplexOf[V](Float[float32](), Float[float32]())
	}
	return ComplexOf[V](Float[float64](), Float[float64]())
}

// ComplexOf generates complex numbers from their real and imaginary parts.
func ComplexOf[V ~complex64 | ~complex128, P ~float32 | ~float64](re, im Generator[P]) Generator[V] {
	if re == nil || im == nil {
		return invalid[V]("ComplexOf was given a nil generator")
	}
	return function[V](func(t *hegel.T) V {
		return within(t, spanParts, func(*draw.Stream) V { return V(complex(float64(re.draw(t)), float64(im.draw(t)))) })
	})
}
