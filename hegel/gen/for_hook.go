package gen

import (
	"reflect"
	"slices"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/convert"
)

// EachField calls hook with every field of every struct that [For] fills. If hook returns a generator,
// the field is drawn from that. If it returns nil, the field is filled as usual. It is not called for a field
// that a [Field] or a [Zero] names or passes through, or that [ZeroUnexported] leaves.
//
// The generator's values must be assignable or convertible to the field. Any kind of integer will do for
// any other, as long as each value fits, and likewise for floats. So a hook can read bounds from a tag, and
// return one [Range] whatever the field's type.
//
// For calls hook each time that it is itself called, so keep the generator in a variable.
func EachField(hook func(reflect.StructField) any) Override {
	return Override{hooks: []func(reflect.StructField) any{hook}}
}

// ZeroUnexported leaves every unexported field at its zero value, in all the structs that [For] fills.
// The exported fields of an embedded struct are still filled, whatever its type is called.
func ZeroUnexported() Override { return Override{steps: []step{{kind: zeroUnexported}}} }

// hookedFiller returns the filler that the planner's hooks give a field, or nil.
func hookedFiller(p *planner, field reflect.StructField, at string) filler {
	for _, hook := range slices.Backward(p.hooks) {
		g := reflect.ValueOf(hook(field))
		if !g.IsValid() {
			continue
		}
		draw := g.MethodByName("Draw")
		if !draw.IsValid() || draw.Type().NumIn() != 1 || draw.Type().In(0) != reflect.TypeFor[*hegel.T]() || draw.Type().NumOut() != 1 {
			return p.failf("the function given to EachField returned a %v for %s: it must return a generator, or nil", g.Type(), at)
		}
		given := draw.Type().Out(0)
		if !field.IsExported() {
			return p.failf("cannot set %s, which is unexported: have the function given to EachField return nil for it", at)
		}
		if given.Kind() != reflect.Interface && !convert.Possible(given, field.Type) {
			return p.failf("%s is a %v, but the generator from EachField makes a %v", at, field.Type, given)
		}
		return func(f *filling, dst reflect.Value) {
			if v := draw.Call([]reflect.Value{reflect.ValueOf(f.t)})[0]; !convert.Set(dst, v) {
				f.s.Misusef("the generator from EachField made %#v, which does not fit in %s, a %v: narrow it", v, at, field.Type)
			}
		}
	}
	return nil
}
