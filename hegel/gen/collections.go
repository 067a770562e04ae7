package gen

import (
	"slices"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/draw"
)

// A SliceGen generates slices.
type SliceGen[V any] struct {
	element Generator[V]
	lengths lengths
	// distinct, if set, returns a function that reports whether an element is new.
	distinct func() func(V) bool
}

// SliceOf generates slices of element's values. Most are short, but every length up to a
// stated MaxLen turns up. One of length 0 is sometimes nil and sometimes not. The simplest
// is nil, or MinLen of the simplest element.
func SliceOf[V any](element Generator[V]) SliceGen[V] {
	return SliceGen[V]{element: nonNil("SliceOf", element), lengths: anyLength}
}

// Unique is [SliceOf] with no two elements equal. If it cannot find MinLen different ones,
// it rejects the case.
func Unique[V comparable](element Generator[V]) SliceGen[V] {
	return UniqueBy(element, func(v V) V { return v })
}

// UniqueBy is [Unique] for the elements' keys.
func UniqueBy[V any, K comparable](element Generator[V], key func(V) K) SliceGen[V] {
	if key == nil {
		return SliceOf(invalid[V]("UniqueBy was given a nil function"))
	}
	g := SliceOf(element)
	g.distinct = func() func(V) bool {
		seen := map[K]struct{}{}
		return func(v V) bool {
			before := len(seen)
			seen[key(v)] = struct{}{}
			return len(seen) > before
		}
	}
	return g
}

// MinLen sets the least number of elements.
func (g SliceGen[V]) MinLen(n int) SliceGen[V] {
	g.lengths = g.lengths.min(n)
	return g
}

// MaxLen sets the greatest number of elements.
func (g SliceGen[V]) MaxLen(n int) SliceGen[V] {
	g.lengths = g.lengths.max(n)
	return g
}

// Draw returns a value for the case t.
func (g SliceGen[V]) Draw(t *hegel.T) []V { return drawn(t, g) }

func (g SliceGen[V]) draw(t *hegel.T) []V {
	var isNew func(V) bool
	if g.distinct != nil {
		isNew = g.distinct()
	}
	q := g.lengths.sequence(draw.Of(t), label[[]V](spanCollection), isNew == nil && isSingle(g.element))
	values := make([]V, 0, q.Capacity())
	if element, ok := g.element.(scalar[V]); ok && isNew == nil && element.isValid() {
		q.Scalars(element.request(), func(bits uint64) { values = append(values, element.fromBits(bits)) })
	} else {
		for q.More() {
			if v := g.element.draw(t); isNew == nil || q.KeepIf(isNew(v)) {
				values = append(values, v)
			}
		}
	}
	if q.End() {
		return nil
	}
	// With spare capacity, two appends to the result would overwrite each other.
	return slices.Clip(values)
}

// A MapGen generates maps.
type MapGen[K comparable, V any] struct {
	key     Generator[K]
	value   Generator[V]
	lengths lengths
}

// MapOf generates maps, with lengths and nils as for [SliceOf]. If it cannot find MinLen
// different keys, it rejects the case. The simplest is nil.
func MapOf[K comparable, V any](key Generator[K], value Generator[V]) MapGen[K, V] {
	return MapGen[K, V]{nonNil("MapOf", key), nonNil("MapOf", value), anyLength}
}

// SetOf generates sets: it is [MapOf] with empty values.
func SetOf[K comparable](member Generator[K]) MapGen[K, struct{}] {
	return MapOf(member, Just(struct{}{}))
}

// MinLen sets the least number of entries.
func (g MapGen[K, V]) MinLen(n int) MapGen[K, V] {
	g.lengths = g.lengths.min(n)
	return g
}

// MaxLen sets the greatest number of entries.
func (g MapGen[K, V]) MaxLen(n int) MapGen[K, V] {
	g.lengths = g.lengths.max(n)
	return g
}

// Draw returns a value for the case t.
func (g MapGen[K, V]) Draw(t *hegel.T) map[K]V { return drawn(t, g) }

func (g MapGen[K, V]) draw(t *hegel.T) map[K]V {
	q := g.lengths.sequence(draw.Of(t), label[map[K]V](spanCollection), false)
	entries := make(map[K]V, q.Capacity())
	for q.More() {
		key := g.key.draw(t)
		if _, taken := entries[key]; q.KeepIf(!taken) {
			entries[key] = g.value.draw(t)
		}
	}
	if q.End() {
		return nil
	}
	return entries
}

// PointerTo generates nil, or a pointer to a new value of g. The simplest is nil.
func PointerTo[V any](g Generator[V]) Generator[*V] {
	g = nonNil("PointerTo", g)
	return function[*V](func(t *hegel.T) *V {
		return within(t, spanChoice, func(s *draw.Stream) *V {
			if !s.More(nonNilShare, draw.Undecided) {
				return nil
			}
			return new(g.draw(t))
		})
	})
}

const nonNilShare = 0.8
