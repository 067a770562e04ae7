package gen

import (
	"slices"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// Just generates v, and nothing else. A slice, map or pointer is shared by every case, so
// the property must not change what it refers to.
func Just[V any](v V) Generator[V] { return constant[V]{v} }

type constant[V any] struct{ value V }

func (g constant[V]) Draw(t *hegel.T) V { return drawn(t, g) }
func (g constant[V]) draw(*hegel.T) V   { return g.value }

type sampled[V any] []V

// SampledFrom generates one of values, which must not change while it is in use. The
// simplest is the first.
func SampledFrom[V any](values []V) Generator[V] {
	if len(values) == 0 {
		return invalid[V]("SampledFrom has no values to choose from: if that can happen, call t.Assume(len(values) > 0) first")
	}
	return sampled[V](values)
}

func (g sampled[V]) Draw(t *hegel.T) V { return drawnSingle(t, g) }
func (sampled[V]) isSingle() bool      { return true }

func (g sampled[V]) draw(t *hegel.T) V { return g[draw.Of(t).Index(choice.Value, len(g))] }

// Permutation generates copies of values in any order. The simplest is the given order.
func Permutation[V any](values []V) Generator[[]V] {
	return function[[]V](func(t *hegel.T) []V {
		return within(t, spanParts, func(s *draw.Stream) []V {
			order := slices.Clone(values)
			for i := range len(order) - 1 {
				j := i + s.Index(choice.Value, len(order)-i)
				order[i], order[j] = order[j], order[i]
			}
			return slices.Clip(order)
		})
	})
}

// A SubsetGen generates some of a slice's values.
type SubsetGen[V any] struct {
	values  []V
	lengths lengths
}

// Subset generates any selection of values, in their order. None and all both turn up. The
// simplest is nil, or the last MinLen values.
func Subset[V any](values []V) SubsetGen[V] { return SubsetGen[V]{values, anyLength} }

// MinLen sets the least number of values.
func (g SubsetGen[V]) MinLen(n int) SubsetGen[V] {
	g.lengths = g.lengths.min(n)
	if n > len(g.values) {
		g.lengths.bad = draw.Misusef("MinLen(%d) is more than the %d values that Subset has to choose from", n, len(g.values))
	}
	return g
}

// MaxLen sets the greatest number of values.
func (g SubsetGen[V]) MaxLen(n int) SubsetGen[V] {
	if g.lengths.lo <= len(g.values) {
		g.lengths = g.lengths.max(n)
	}
	return g
}

// Draw returns a value for the case t.
func (g SubsetGen[V]) Draw(t *hegel.T) []V { return drawn(t, g) }

func (g SubsetGen[V]) draw(t *hegel.T) []V {
	return within(t, spanParts, func(s *draw.Stream) (subset []V) {
		s.Misuse(g.lengths.bad)
		n := len(g.values)
		lo, hi := g.lengths.lo, min(g.lengths.hi, n)
		// Independent choices alone would nearly always take about half.
		shares := [...]float64{0.5, 0.05, 0.25, 0.75, 0.95, 1}
		p := (float64(lo) + float64(shares[s.Index(choice.Tuning, len(shares))]*float64(hi-lo))) / float64(max(n, 1))
		for i, v := range g.values {
			take := lo-len(subset) == n-i
			if take || len(subset) == hi {
				s.Forced(take)
			} else {
				take = s.Bool(p)
			}
			if take {
				subset = append(subset, v)
			}
		}
		switch {
		case lo > 0:
		case subset != nil:
			s.Forced(false) // Without this, an empty subset would take more choices and count as less simple.
		case s.Bool(0.5):
			return []V{}
		}
		return slices.Clip(subset)
	})
}
