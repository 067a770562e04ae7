package gen

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/draw"
)

// Custom generates what build returns. build draws from other generators through the T
// that it is given, and may also assume, log and fail. Its result shrinks as those draws
// do, and is all that a report shows.
func Custom[V any](build func(*hegel.T) V) Generator[V] {
	if build == nil {
		return invalid[V]("Custom was given a nil function")
	}
	return custom[V](build)
}

type custom[V any] func(*hegel.T) V

func (g custom[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g custom[V]) draw(t *hegel.T) V {
	return within(t, spanCustom, func(*draw.Stream) V { return g(t) })
}

// Named gives g's draws a name in reports. Without it they take the name of the variable
// that they are assigned to, which needs the test's source.
func Named[V any](name string, g Generator[V]) Generator[V] {
	return &named[V]{nonNil("Named", g), draw.Look[V]{Name: name}}
}

type named[V any] struct {
	Generator[V]
	look draw.Look[V]
}

func (g *named[V]) Draw(t *hegel.T) V {
	return draw.Value(draw.Of(t), &g.look, func() V { return g.draw(t) })
}

func (g *named[V]) isSingle() bool { return isSingle(g.Generator) }

// Map generates f(v) for each value v of g. It shrinks as g does.
func Map[From, To any](g Generator[From], f func(From) To) Generator[To] {
	if g == nil || f == nil {
		return invalid[To]("Map was given a nil generator or function")
	}
	return &mapped[From, To]{g, f}
}

type mapped[From, To any] struct {
	from Generator[From]
	f    func(From) To
}

func (g *mapped[From, To]) Draw(t *hegel.T) To { return drawn(t, g) }
func (g *mapped[From, To]) draw(t *hegel.T) To { return g.f(argument(t, g.from)) }
func (g *mapped[From, To]) isSingle() bool     { return isSingle(g.from) }

// argument draws a value for a function of the user's, so that a report can show it if
// that function panics.
func argument[V any](t *hegel.T, g Generator[V]) V {
	v := g.draw(t)
	draw.Inner(draw.Of(t), v)
	return v
}

// FlatMap draws a value of g, and then from the generator that f returns for it. With more
// than two steps, [Custom] reads better.
func FlatMap[From, To any](g Generator[From], f func(From) Generator[To]) Generator[To] {
	if g == nil || f == nil {
		return invalid[To]("FlatMap was given a nil generator or function")
	}
	return function[To](func(t *hegel.T) To {
		return within(t, spanBind, func(*draw.Stream) To { return returned("FlatMap", f(argument(t, g))).draw(t) })
	})
}

// The engine's convention is 3, with which a slice of filtered elements is mostly rejected.
const filterAttempts = 20

// Filter generates the values of g that keep accepts. After 20 misses in a row it rejects
// the case, so it suits conditions that often hold. Otherwise build the value with [Map].
func Filter[V any](g Generator[V], keep func(V) bool) Generator[V] {
	if g == nil || keep == nil {
		return invalid[V]("Filter was given a nil generator or function")
	}
	return function[V](func(t *hegel.T) (v V) {
		s := draw.Of(t)
		for range filterAttempts {
			attempt := s.Begin(label[V](spanFilter))
			if v = argument(t, g); keep(v) {
				s.Close(false)
				return v
			}
			s.Abandon(attempt)
		}
		s.Reject("a Filter that missed 20 times")
		return v
	})
}

// OneOf draws from any one of generators. It shrinks toward the first, except that a
// value of few parts, such as a number, counts as simpler than one of many.
func OneOf[V any](generators ...Generator[V]) Generator[V] {
	if len(generators) == 0 || slices.Contains(generators, nil) {
		return invalid[V]("OneOf needs at least one generator, and none may be nil")
	}
	own := slices.Clone(generators)
	return function[V](func(t *hegel.T) V {
		return within(t, spanChoice, func(s *draw.Stream) V { return alternative(t, own[s.Branch(len(own))]) })
	})
}

// alternative draws from the generator that was chosen. The shrinker puts fewer choices
// before earlier ones, so a constant that recorded none would always beat the first.
func alternative[V any](t *hegel.T, g Generator[V]) V {
	if _, ok := g.(constant[V]); ok {
		draw.Of(t).Forced(0.5, false)
	}
	return g.draw(t)
}

// A Choice is a generator and its weight, for [Weighted].
type Choice[V any] struct {
	weight    float64
	generator Generator[V]
}

// Weight pairs g with a weight of 0 or more.
func Weight[V any](weight float64, g Generator[V]) Choice[V] { return Choice[V]{weight, g} }

// Weighted is [OneOf] with each generator chosen in proportion to its weight. One whose
// weight is 0 is never chosen.
func Weighted[V any](choices ...Choice[V]) Generator[V] {
	type option struct {
		Choice[V]
		later float64 // the weight of the choices after this one
	}
	options, total := make([]option, len(choices)), 0.0
	for i, c := range slices.Backward(choices) {
		if !(c.weight >= 0) || c.generator == nil {
			return invalid[V]("choice %d of Weighted has the weight %v: each needs a generator, and a weight of 0 or more", i+1, c.weight)
		}
		options[i], total = option{c, total}, total+c.weight
	}
	if total == 0 || math.IsInf(total, 0) {
		return invalid[V]("the weights of Weighted add up to %v: the sum must be positive and finite", total)
	}
	return function[V](func(t *hegel.T) V {
		return within(t, spanChoice, func(s *draw.Stream) V {
			// The engine's integers are not uniform, but its booleans keep to their probability.
			chosen := slices.IndexFunc(options, func(o option) bool {
				return o.later == 0 || o.weight > 0 && !s.Bool(o.later/(o.later+o.weight))
			})
			return alternative(t, options[chosen].generator)
		})
	})
}
