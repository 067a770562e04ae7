// Package pool holds values that one rule of a state machine makes and a later rule uses,
// such as keys, handles and connections.
//
// Picking from a slice by index shrinks badly: deleting an earlier step changes which value
// a later one gets. A pool's picks keep to the same value.
package pool

import (
	"fmt"
	"reflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// A Pool is a bag of values that belongs to one case, and is safe from all of its
// goroutines. Using it in another case, or after its own, is a usage error.
type Pool[V any] struct{ values *draw.Pool[V] }

// New returns an empty pool for the case t, which frees it.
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

func (g *picker[V]) drawInside(t *hegel.T) V {
	s := draw.Of(t)
	if g.take {
		s.SideEffect()
	}
	return draw.Existing(s, g.pool.Pick(s, g.take).Value)
}

func (g *picker[V]) Draw(t *hegel.T) V {
	s := draw.Of(t)
	if s.Generating() {
		return g.Generator.Draw(t)
	}
	var item draw.Item[V]
	look := draw.Look[V]{
		Adopt: func(v V) V {
			item = g.pool.Find(s, g.take, func(held V) bool { return same(held, v) })
			return item.Value
		},
		// What a reference points to is live state, which other goroutines may be changing.
		// Which one it is says more anyway.
		Show: func(v V) *journal.Shown {
			if !draw.HasIdentity(reflect.ValueOf(v)) {
				return nil
			}
			return &journal.Shown{Source: gosrc.Of(reference(fmt.Sprintf("/* %T number %d of its pool */", v, item.Number)), "")}
		},
	}
	return draw.Value(s, &look, func() V {
		item = g.pool.Pick(s, g.take)
		return item.Value
	})
}

// same goes by source if it must, since NaN is not equal to itself.
func same(a, b any) bool {
	return reflect.DeepEqual(a, b) || gosrc.Of(a, "").Line() == gosrc.Of(b, "").Line()
}

type reference string

func (r reference) Describe(gosrc.Opaque) string { return string(r) }
