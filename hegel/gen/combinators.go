package gen

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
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
	return &named[V]{nonNil("Named", g), name}
}

type named[V any] struct {
	Generator[V]
	name string
}

func (g *named[V]) Draw(t *hegel.T) V {
	draw.Of(t).NameNext(g.name)
	return g.Generator.Draw(t)
}

func (g *named[V]) isSingle() bool            { return isSingle(g.Generator) }
func (g *named[V]) Empty(s *draw.Stream) bool { return isEmpty(s, g.Generator) }

// Format generates the values of g, and has a report show each as format(v) and not as Go source. The
// keep line still has the source. Inside another value, such as a slice, it applies if every value of
// the type V there came from a Format. It shrinks as g does.
func Format[V any](g Generator[V], format func(V) string) Generator[V] {
	if g == nil || format == nil {
		return invalid[V]("Format was given a nil generator or function")
	}
	return &formatted[V]{g, format}
}

type formatted[V any] struct {
	from   Generator[V]
	format func(V) string
}

func (g *formatted[V]) Draw(t *hegel.T) V {
	s := draw.Of(t)
	if s.Generating() {
		v := g.from.Draw(t)
		draw.FormatPart(s, v, g.format)
		return v
	}
	draw.FormatNext(s, g.format)
	return g.from.Draw(t)
}

func (g *formatted[V]) draw(t *hegel.T) V {
	v := g.from.draw(t)
	draw.FormatPart(draw.Of(t), v, g.format)
	return v
}

func (g *formatted[V]) isSingle() bool            { return isSingle(g.from) }
func (g *formatted[V]) Empty(s *draw.Stream) bool { return isEmpty(s, g.from) }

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

func (g *mapped[From, To]) Draw(t *hegel.T) To        { return drawn(t, g) }
func (g *mapped[From, To]) draw(t *hegel.T) To        { return g.f(argument(t, g.from)) }
func (g *mapped[From, To]) isSingle() bool            { return isSingle(g.from) }
func (g *mapped[From, To]) Empty(s *draw.Stream) bool { return isEmpty(s, g.from) }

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

// filterAttempts is high enough that a slice of filtered elements is seldom rejected.
const filterAttempts = 20

// Filter generates the values of g that keep accepts. After 20 misses in a row it rejects
// the case, so it suits conditions that often hold. Otherwise build the value with [Map].
// Over [SampledFrom], it rejects the case only if it accepts none of the values.
func Filter[V any](g Generator[V], keep func(V) bool) Generator[V] {
	if g == nil || keep == nil {
		return invalid[V]("Filter was given a nil generator or function")
	}
	return &filtered[V]{g, keep}
}

type filtered[V any] struct {
	from Generator[V]
	keep func(V) bool
}

func (g *filtered[V]) Draw(t *hegel.T) V         { return drawn(t, g) }
func (g *filtered[V]) Empty(s *draw.Stream) bool { return isEmpty(s, g.from) }

func (g *filtered[V]) draw(t *hegel.T) (v V) {
	s := draw.Of(t)
	for range filterAttempts {
		var attempt draw.Mark
		s.OpenMarked(label[V](spanFilter), &attempt)
		v = argument(t, g.from)
		if g.keep(v) {
			s.Close()
			return v
		}
		s.Abandon(attempt)
	}
	if values, ok := g.from.(sampled[V]); ok && s.Layout() != choice.Layout1 {
		if kept := slices.DeleteFunc(slices.Clone(values), func(v V) bool { return !g.keep(v) }); len(kept) > 0 {
			return kept.draw(t)
		}
	}
	s.Reject("a Filter that missed 20 times")
	return v
}

// OneOf draws from any one of generators. It shrinks toward the first, except that a
// value of few parts, such as a number, counts as simpler than one of many. It passes
// over a pool that is empty.
func OneOf[V any](generators ...Generator[V]) Generator[V] {
	if len(generators) == 0 || slices.Contains(generators, nil) {
		return invalid[V]("OneOf needs at least one generator, and none may be nil")
	}
	return oneOf[V](slices.Clone(generators))
}

type oneOf[V any] []Generator[V]

func (g oneOf[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g oneOf[V]) draw(t *hegel.T) V {
	return within(t, spanChoice, func(s *draw.Stream) V { return g.alternative(t, s.Index(choice.Branch, len(g))) })
}

func (g oneOf[V]) Empty(s *draw.Stream) bool {
	return !slices.ContainsFunc(g, func(g Generator[V]) bool { return !isEmpty(s, g) })
}

// alternative draws from the generator that was chosen or, if that is empty, from the next one that is not.
func (g oneOf[V]) alternative(t *hegel.T, chosen int) V {
	s := draw.Of(t)
	for skipped := 1; skipped < len(g) && isEmpty(s, g[chosen]) && s.Layout() != choice.Layout1; skipped++ {
		chosen = (chosen + 1) % len(g)
	}
	// The shrinker puts fewer choices before earlier ones, so a constant that recorded none
	// would always beat the first alternative.
	if _, ok := g[chosen].(constant[V]); ok {
		s.Forced(false)
	}
	return g[chosen].draw(t)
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
	var generators oneOf[V]
	var passOver []float64 // for each generator, how likely one of the later ones is to be chosen instead
	total := 0.0
	for i, c := range slices.Backward(choices) {
		if !(c.weight >= 0) || c.generator == nil {
			return invalid[V]("choice %d of Weighted has the weight %v: each needs a generator, and a weight of 0 or more", i+1, c.weight)
		}
		if c.weight > 0 {
			generators, passOver = append(generators, c.generator), append(passOver, total/(total+c.weight))
			total += c.weight
		}
	}
	slices.Reverse(generators)
	slices.Reverse(passOver)
	if total == 0 || math.IsInf(total, 0) {
		return invalid[V]("the weights of Weighted add up to %v: the sum must be positive and finite", total)
	}
	return function[V](func(t *hegel.T) V {
		return within(t, spanChoice, func(s *draw.Stream) V {
			// The engine's integers are not uniform, but its booleans keep to their probability.
			chosen := 0
			for chosen < len(generators)-1 && s.Bool(passOver[chosen]) {
				chosen++
			}
			return generators.alternative(t, chosen)
		})
	})
}
