package both

import (
	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A Gen is a generator of ours and its equivalent in rapid.
type Gen[V any] struct {
	Ours   gen.Generator[V]
	Theirs *rapid.Generator[V]
}

// Pair joins two equivalent generators.
func Pair[V any](ours gen.Generator[V], theirs *rapid.Generator[V]) Gen[V] {
	return Gen[V]{ours, theirs}
}

// Draw returns a value from the generator of t's library.
func (g Gen[V]) Draw(t T) V {
	if t.ours != nil {
		return g.Ours.Draw(t.ours)
	}
	return g.Theirs.Draw(t.theirs, "v")
}

// Bool generates true and false.
func Bool() Gen[bool] { return Pair(gen.Bool(), rapid.Bool()) }

// Int generates any int.
func Int() Gen[int] { return Pair(gen.Int[int](), rapid.Int()) }

// Range generates the integers from lo to hi, inclusive.
func Range(lo, hi int) Gen[int] { return Pair(gen.Range(lo, hi), rapid.IntRange(lo, hi)) }

// String generates any valid UTF-8.
func String() Gen[string] { return Pair(gen.String(), rapid.String()) }

// Regexp generates matches of pattern.
func Regexp(pattern string) Gen[string] {
	return Pair(gen.Regexp(pattern), rapid.StringMatching(pattern))
}

// Just generates v.
func Just[V any](v V) Gen[V] { return Pair(gen.Just(v), rapid.Just(v)) }

// SliceOf generates slices of each library's default lengths.
func SliceOf[V any](element Gen[V]) Gen[[]V] {
	return Pair(gen.SliceOf(element.Ours), rapid.SliceOf(element.Theirs))
}

// SliceOfN generates slices of lo to hi elements.
func SliceOfN[V any](element Gen[V], lo, hi int) Gen[[]V] {
	return Pair(gen.SliceOf(element.Ours).MinLen(lo).MaxLen(hi), rapid.SliceOfN(element.Theirs, lo, hi))
}

// Map generates f(v) for each value v of g.
func Map[From, To any](g Gen[From], f func(From) To) Gen[To] {
	return Pair(gen.Map(g.Ours, f), rapid.Map(g.Theirs, f))
}

// OneOf draws from any one of generators.
func OneOf[V any](generators ...Gen[V]) Gen[V] {
	ours := each(generators, func(g Gen[V]) gen.Generator[V] { return g.Ours })
	theirs := each(generators, func(g Gen[V]) *rapid.Generator[V] { return g.Theirs })
	return Pair(gen.OneOf(ours...), rapid.OneOf(theirs...))
}

// Custom generates what build returns.
func Custom[V any](build func(T) V) Gen[V] { return Pair(ourCustom(build), theirCustom(build)) }

func ourCustom[V any](build func(T) V) gen.Generator[V] {
	return gen.Custom(func(t *hegel.T) V { return build(T{ours: t}) })
}

func theirCustom[V any](build func(T) V) *rapid.Generator[V] {
	return rapid.Custom(func(t *rapid.T) V { return build(T{theirs: t}) })
}

// A Branch builds one kind of inner node of a tree, and draws its children from child.
type Branch[V any] = func(t T, child Gen[V]) V

// Recursive generates trees. Ours have the default limits. rapid has no bounded recursion, so its
// trees are a OneOf of a leaf and a branch, to a depth of 8.
func Recursive[V any](leaf Gen[V], branches ...Branch[V]) Gen[V] {
	ours := gen.Recursive(leaf.Ours, func(child gen.Generator[V]) gen.Generator[V] {
		return anyBranch(branches, Gen[V]{Ours: child}, ourCustom[V], gen.OneOf[V])
	})
	theirs := leaf.Theirs
	for range 8 {
		theirs = rapid.OneOf(leaf.Theirs, anyBranch(branches, Gen[V]{Theirs: theirs}, theirCustom[V], rapid.OneOf[V]))
	}
	return Pair(ours, theirs)
}

// anyBranch returns one library's generator of a branch, given its Custom and its OneOf.
func anyBranch[V, G any](branches []Branch[V], child Gen[V], custom func(func(T) V) G, oneOf func(...G) G) G {
	generators := each(branches, func(branch Branch[V]) G {
		return custom(func(t T) V { return branch(t, child) })
	})
	if len(generators) == 1 {
		return generators[0]
	}
	return oneOf(generators...)
}
