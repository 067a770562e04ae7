package gen

import (
	"reflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/draw"
)

// For generates values of V by reflection: booleans, numbers, strings, and any arrays,
// slices, maps, pointers and structs of them, named or not, recursive or not. It knows
// [time.Time], [*time.Location], [math/big.Int], the types of [net/netip], and uuid.UUID of Go 1.27.
// Each part is drawn as by its own generator, so pointers may be nil and floats NaN. The
// simplest has the simplest of each.
//
// A type supplies its own generator through a method, which is called on a zero value, and
// whose result is kept:
//
//	func (Email) Generator() gen.Generator[Email]
//
// Whatever For cannot fill is a usage error that names the path to it: an unexported field,
// a channel, a function, or an interface without [Implementations]. Use an [Override] there.
func For[V any](overrides ...Override) Generator[V] {
	p, _ := shapes.Get(step{typ: reflect.TypeFor[V]()}, newShape) // newShape has no errors.
	var fillers []filler
	var hooks []func(reflect.StructField) any
	for _, o := range overrides {
		for _, hook := range o.hooks {
			if hook == nil {
				return invalid[V]("EachField was given a nil function")
			}
			hooks = append(hooks, hook)
		}
		for _, s := range o.steps {
			s.after = p
			p, _ = shapes.Get(s, newShape)
			fillers = append(fillers, o.fill)
		}
	}
	plan := p.plan
	if hooks != nil {
		plan = func() (filler, error) { return p.planWith(hooks) } // Functions cannot be compared, so this is not cached.
	}
	fill, err := plan()
	if err != nil {
		return invalid[V]("For[%v]: %v", reflect.TypeFor[V](), err)
	}
	return function[V](func(t *hegel.T) (v V) {
		fill(&filling{t: t, s: draw.Of(t), overrides: fillers}, reflect.ValueOf(&v).Elem())
		return v
	})
}

// An Override changes how [For] fills a part of its type. [Field], [Zero], [Type] and
// [Implementations] make them, and it is a usage error if one of those applies to nothing.
// [EachField] and [ZeroUnexported] make those that apply to many fields.
type Override struct {
	steps []step
	fill  filler
	hooks []func(reflect.StructField) any
}

// Field draws one field from g. The path is a field's name, or names joined by dots, as in
// "Address.Zip"; it passes through pointers, slices, arrays and the values of maps. An
// embedded struct goes by its type's name. In a recursive type it applies at every level.
func Field[V any](path string, g Generator[V]) Override {
	return Override{steps: []step{{kind: byField, path: path, typ: reflect.TypeFor[V]()}}, fill: from(nonNil("Field", g))}
}

// Zero leaves a field, exported or not, at its zero value. The path is as for [Field].
func Zero(path string) Override {
	return Override{steps: []step{{kind: byField, path: path}}, fill: func(*filling, reflect.Value) {}}
}

// Type draws from g wherever the type V occurs, unless a [Field] says otherwise.
func Type[V any](g Generator[V]) Override {
	return Override{steps: []step{{kind: byType, typ: reflect.TypeFor[V]()}}, fill: from(nonNil("Type", g))}
}

// Implementations fills the interface I with values of the same types as samples. A
// pointer among them is never nil; a nil sample lets the interface itself be nil.
func Implementations[I any](samples ...I) Override {
	var o Override
	for _, sample := range samples {
		o.steps = append(o.steps, step{kind: implementation, typ: reflect.TypeFor[I](), concrete: reflect.TypeOf(sample)})
	}
	return o
}

// A step is an override without its generator: all that a plan depends on. The first step
// of a shape is the type to fill.
type step struct {
	after         *shape
	kind          stepKind
	path          string
	typ, concrete reflect.Type
}

type stepKind uint8

const (
	byField stepKind = iota
	byType
	implementation
	zeroUnexported
)

// shapes gives equal calls of For the same plan, though they are built inline.
var shapes cache.Map[step, *shape]

// A filler sets dst, which is zero.
type filler func(f *filling, dst reflect.Value)

// A filling is the state of one draw.
type filling struct {
	t         *hegel.T
	s         *draw.Stream
	overrides []filler // one for each step
	// How far the value has gone through types that lead back to themselves.
	depth, nodes int
}

func from[V any](g Generator[V]) filler {
	return func(f *filling, dst reflect.Value) {
		v := g.draw(f.t)
		if exact, ok := reflect.TypeAssert[*V](dst.Addr()); ok {
			*exact = v
		} else {
			dst.Set(reflect.ValueOf(new(v)).Elem().Convert(dst.Type()))
		}
	}
}
