// Package pool holds values that one rule of a state machine makes and a later rule uses,
// such as keys, handles and connections.
//
// Picking from a slice by index shrinks badly: deleting an earlier step changes which value
// a later one gets. The shrinker knows about pools, and keeps a pick on the same value.
package pool

import (
	"fmt"
	"net/netip"
	"reflect"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// A Pool is a bag of values that belongs to one case, and is safe from all of its
// goroutines. Using it in another case, or after its own, is a usage error.
type Pool[V any] struct{ values *draw.Pool[V] }

// New returns an empty pool for the case t.
func New[V any](t *hegel.T) *Pool[V] { return &Pool[V]{draw.NewPool[V](draw.Of(t))} }

// Add puts v in the pool. t is the T of the calling rule.
func (p *Pool[V]) Add(t *hegel.T, v V) { p.values.Add(draw.Of(t), v) }

// Len returns the number of values in the pool.
func (p *Pool[V]) Len() int { return p.values.Len() }

// Pick generates one of the pool's values, and leaves it in. An empty pool rejects the step.
func (p *Pool[V]) Pick() gen.Generator[V] { return p.generator(false) }

// Take is Pick, but removes the value. It goes back if a [gen.Filter] or the step rejects it.
func (p *Pool[V]) Take() gen.Generator[V] { return p.generator(true) }

func (p *Pool[V]) generator(take bool) gen.Generator[V] {
	g := &picker[V]{pool: p.values, take: take}
	g.Generator = gen.Custom(g.drawInside)
	return g
}

// A picker is a Custom generator when it is part of another.
type picker[V any] struct {
	gen.Generator[V]
	pool *draw.Pool[V]
	take bool
}

// Empty lets [gen.OneOf] and [gen.Weighted] pass over a pool that has nothing to give.
func (g *picker[V]) Empty(*draw.Stream) bool { return g.pool.Len() == 0 }

func (g *picker[V]) drawInside(t *hegel.T) V {
	s := draw.Of(t)
	// An Example could give only the value that the pick became part of. That may be an
	// identifier that the next run does not have, and would then fail for another reason.
	s.ForbidExample()
	return g.pool.Pick(s, g.take).Value
}

func (g *picker[V]) Draw(t *hegel.T) V {
	s := draw.Of(t)
	if s.Generating() {
		return g.Generator.Draw(t)
	}
	var item draw.Item[V]
	find := func(matches func(draw.Item[V]) bool) V {
		item = g.pool.Find(s, g.take, matches)
		return item.Value
	}
	look := draw.Look[V]{
		Adopt:    func(v V) V { return find(func(held draw.Item[V]) bool { return same(held.Value, v) }) },
		Numbered: func(n draw.Picked) V { return find(func(held draw.Item[V]) bool { return held.Number == int(n) }) },
		Show:     func(V) *journal.Shown { return show(s, item) },
	}
	return draw.Value(s, &look, func() V {
		item = g.pool.Pick(s, g.take)
		return item.Value
	})
}

// show says how a pick reads in a report. What a reference points to is live state, which other
// goroutines may be changing, so a reference is shown only by its number.
func show[V any](s *draw.Stream, item draw.Item[V]) *journal.Shown {
	var shown *journal.Shown
	if holdsReference(reflect.ValueOf(item.Value)) {
		shown = &journal.Shown{Source: gosrc.Of(reference(fmt.Sprintf("/* %T number %d of its pool */", item.Value, item.Number)), "")}
	} else {
		shown = draw.Snapshot(s, item.Value)
	}
	shown.Picked = item.Number
	return shown
}

// holdsReference reports whether v is or holds a reference that a copy would not equal.
func holdsReference(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return !v.IsNil() && v.Type() != reflect.TypeFor[*time.Location]()
	case reflect.Interface:
		return holdsReference(v.Elem())
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() || v.Type() == reflect.TypeFor[netip.Addr]() {
			return false // Their pointers are details of a value.
		}
		for i := range v.NumField() {
			if holdsReference(v.Field(i)) {
				return true
			}
		}
	default:
	}
	return false
}

// same reports whether a and b are equal. It also compares their source, since NaN is not equal to itself.
func same(a, b any) bool {
	return reflect.DeepEqual(a, b) || gosrc.Of(a, "").Line() == gosrc.Of(b, "").Line()
}

type reference string

func (r reference) Describe(gosrc.Opaque) string { return string(r) }
