package main

import (
	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/hegel"
)

// A problem is a false property, with its input drawn as each library's docs would draw it.
type problem struct {
	name string
	// smallest holds the inputs that count as the smallest, as fmt prints them.
	smallest []string
	hegel    func(*hegel.T)
	rapid    func(*rapid.T)
	// last points to the input that failed last, which is the one reported.
	last *any
}

func newProblem[V any](name string, ours func(*hegel.T) V, theirs func(*rapid.T) V, fails func(V) bool, smallest ...string) problem {
	last := new(any)
	return problem{name, smallest,
		func(t *hegel.T) {
			if v := ours(t); fails(v) {
				*last = v
				t.Fatalf("fails on %v", v)
			}
		},
		func(t *rapid.T) {
			if v := theirs(t); fails(v) {
				*last = v
				t.Fatalf("fails on %v", v)
			}
		}, last}
}

// one draws from a single rapid generator.
func one[V any](g *rapid.Generator[V]) func(*rapid.T) V {
	return func(t *rapid.T) V { return g.Draw(t, "v") }
}

func twice[T, V any](draw func(T) V) func(T) [2]V {
	return func(t T) [2]V { return [2]V{draw(t), draw(t)} }
}

func thrice[T, V any](draw func(T) V) func(T) [3]V {
	return func(t T) [3]V { return [3]V{draw(t), draw(t), draw(t)} }
}
