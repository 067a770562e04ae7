package gen

import (
	"reflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// A Generator makes values of type V. It is immutable, safe to share between goroutines,
// and cheap to build. To write your own, use [Custom].
type Generator[V any] interface {
	// Draw returns a value for the case t.
	Draw(t *hegel.T) V

	drawer[V]
}

// A drawer makes a value as part of another, which no report lists and no example supplies.
type drawer[V any] interface{ draw(*hegel.T) V }

// drawn is every generator's Draw. G is a type parameter so that g is not boxed.
func drawn[V any, G drawer[V]](t *hegel.T, g G) V {
	return draw.Value(draw.Of(t), nil, func() V { return g.draw(t) })
}

// drawnSingle is drawn for a generator that makes one choice, and runs no user code.
func drawnSingle[V any, G drawer[V]](t *hegel.T, g G) V {
	if s := draw.Of(t); s.IsPlain() {
		return draw.Made(s, g.draw(t))
	}
	return drawn(t, g)
}

// A function is a generator that has no methods of its own.
type function[V any] func(*hegel.T) V

func (f function[V]) Draw(t *hegel.T) V { return drawn(t, f) }
func (f function[V]) draw(t *hegel.T) V { return f(t) }

// invalid is the generator that a bad argument gives. It cannot complain until it is
// drawn from, since it may be a package variable.
func invalid[V any](format string, args ...any) Generator[V] {
	misuse := draw.Misusef(format, args...)
	return function[V](func(t *hegel.T) (v V) {
		draw.Of(t).Misuse(misuse)
		return v
	})
}

func nonNil[V any](caller string, g Generator[V]) Generator[V] {
	if g == nil {
		return invalid[V]("%s was given a nil generator", caller)
	}
	return g
}

// returned is nonNil for the result of a function that caller was given.
func returned[V any](caller string, g Generator[V]) Generator[V] {
	if g == nil {
		return invalid[V]("the function given to %s returned a nil generator", caller)
	}
	return g
}

// A single is a generator that knows whether it makes just one choice.
type single interface{ isSingle() bool }

func isSingle(g any) bool {
	s, ok := g.(single)
	return ok && s.isSingle()
}

// A scalar is a generator whose value is the bits of one Boolean, Integer or Float choice.
type scalar[V any] interface {
	// isValid reports whether the generator has no bad argument.
	isValid() bool
	request() choice.Request
	fromBits(bits uint64) V
}

// A mayBeEmpty is a generator that sometimes has no value to give, such as a pick from a pool.
type mayBeEmpty interface{ Empty(*draw.Stream) bool }

func isEmpty(s *draw.Stream, g any) bool {
	e, ok := g.(mayBeEmpty)
	return ok && e.Empty(s)
}

// The kinds of span.
const (
	spanCollection = iota + 1
	spanCustom
	spanFilter
	spanChoice
	spanBind
	spanNode
	spanParts
	spanEdit
)

// label names the spans that the shrinker may swap for one another: those of one kind
// that make one type. Two types that share a label cost it only a wasted try. Every label is
// even, so that a collection can label its elements with the next number.
func label[V any](kind uint64) uint64 { return labelOf(kind, reflect.TypeFor[V]()) }

func labelOf(kind uint64, typ reflect.Type) uint64 {
	name := typ.String()
	return kind<<56 | uint64(len(name))<<32 | uint64(name[len(name)-1])<<24 | uint64(name[len(name)/2])<<16 | uint64(typ.Kind())<<8
}

// within makes a value inside a span.
func within[V any](t *hegel.T, kind uint64, build func(*draw.Stream) V) V {
	s := draw.Of(t)
	s.Open(label[V](kind))
	v := build(s)
	s.Close()
	return v
}
