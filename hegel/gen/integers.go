package gen

import (
	"cmp"
	"math/big"
	"time"
	"unsafe"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
)

// Integer is any integer type, named or not.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// An IntGen generates integers between two bounds.
type IntGen[V Integer] struct {
	lo, hi V
	bad    *draw.Misuse
}

// Int generates any value of V. Its bounds, 0, ±1, powers of two and values at or next to
// earlier draws all turn up. The simplest is the one nearest 0.
func Int[V Integer]() IntGen[V] {
	if !signed[V]() {
		return IntGen[V]{hi: ^V(0)}
	}
	lo := V(1) << (8*unsafe.Sizeof(V(0)) - 1)
	return IntGen[V]{lo: lo, hi: ^lo}
}

func signed[V Integer]() bool { return ^V(0) < 0 }

// Range is [Int] from lo to hi, inclusive.
func Range[V Integer](lo, hi V) IntGen[V] {
	g := IntGen[V]{lo: lo, hi: hi}
	if lo > hi {
		g.bad = emptyRange(lo, hi)
	}
	return g
}

func emptyRange[V any](lo, hi V) *draw.Misuse {
	return draw.Misusef("the range from %v to %v is empty: the minimum must not be above the maximum", lo, hi)
}

// Min sets the least value.
func (g IntGen[V]) Min(lo V) IntGen[V] { return Range(lo, g.hi) }

// Max sets the greatest value.
func (g IntGen[V]) Max(hi V) IntGen[V] { return Range(g.lo, hi) }

// Draw returns a value for the case t.
func (g IntGen[V]) Draw(t *hegel.T) V {
	if s := draw.Of(t); s.IsPlain() && g.bad == nil {
		return V(s.IntegerAs(journal.ScalarOf[V](), uint64(g.lo), uint64(g.hi), signed[V]()))
	}
	return drawn(t, g)
}

func (g IntGen[V]) draw(t *hegel.T) V {
	s := draw.Of(t)
	s.Misuse(g.bad)
	return V(s.Integer(uint64(g.lo), uint64(g.hi), signed[V]()))
}

func (IntGen[V]) isSingle() bool         { return true }
func (g IntGen[V]) isValid() bool        { return g.bad == nil }
func (IntGen[V]) fromBits(bits uint64) V { return V(bits) }

func (g IntGen[V]) request() choice.Request {
	return choice.Request{Kind: choice.Integer, Min: uint64(g.lo), Max: uint64(g.hi), Signed: signed[V]()}
}

// Duration is [Int] for [time.Duration], so it includes negative and extreme ones.
func Duration() IntGen[time.Duration] { return Int[time.Duration]() }

type boolGen struct{}

const evenOdds = 0.5

// Bool generates true and false. The simplest is false.
func Bool() Generator[bool] { return boolGen{} }

func (g boolGen) Draw(t *hegel.T) bool {
	if s := draw.Of(t); s.IsPlain() {
		return s.BoolAs(journal.ScalarOf[bool](), evenOdds)
	}
	return drawn(t, g)
}

func (boolGen) draw(t *hegel.T) bool      { return draw.Of(t).Bool(evenOdds) }
func (boolGen) isSingle() bool            { return true }
func (boolGen) isValid() bool             { return true }
func (boolGen) fromBits(bits uint64) bool { return bits != 0 }
func (boolGen) request() choice.Request {
	return choice.Request{Kind: choice.Boolean, Probability: evenOdds}
}

// A BigIntGen generates integers of any size.
type BigIntGen struct {
	lo, hi        *big.Int // nil for none
	bad, nilBound *draw.Misuse
}

// BigInt generates integers of up to 256 bits, or that far beyond a lone bound. Values on
// both sides of the 64-bit limits turn up. The simplest is nearest 0.
func BigInt() BigIntGen { return BigIntGen{} }

// Min sets the least value.
func (g BigIntGen) Min(lo *big.Int) BigIntGen { return g.with(&g.lo, lo) }

// Max sets the greatest value.
func (g BigIntGen) Max(hi *big.Int) BigIntGen { return g.with(&g.hi, hi) }

func (g *BigIntGen) with(bound **big.Int, n *big.Int) BigIntGen {
	if n == nil {
		g.nilBound = draw.Misusef("a bound of BigInt is nil: leave the call out for no bound")
		return *g
	}
	*bound, g.bad = new(big.Int).Set(n), nil
	if g.lo != nil && g.hi != nil && g.lo.Cmp(g.hi) > 0 {
		g.bad = emptyRange(g.lo, g.hi)
	}
	return *g
}

// Draw returns a value for the case t.
func (g BigIntGen) Draw(t *hegel.T) *big.Int { return drawn(t, g) }

func (g BigIntGen) draw(t *hegel.T) *big.Int {
	s := draw.Of(t)
	s.Misuse(cmp.Or(g.nilBound, g.bad))
	lo, hi := g.lo, g.hi
	if lo == nil {
		lo = new(big.Int).Lsh(big.NewInt(-1), 256)
		if hi != nil && hi.Sign() < 0 {
			lo.Add(lo, hi)
		}
	}
	if hi == nil {
		hi = new(big.Int).Lsh(big.NewInt(1), 256)
		if lo.Sign() > 0 {
			hi.Add(hi, lo)
		}
	}
	return s.Choose(choice.Request{Kind: choice.Big, Bigs: &choice.BigRange{Min: lo, Max: hi}}).Big()
}

func (BigIntGen) isSingle() bool { return true }
