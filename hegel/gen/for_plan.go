package gen

import (
	"fmt"
	"maps"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// A shape is a type and the overrides that go with it.
type shape struct {
	step
	plan func() (filler, error)
}

func newShape(last step) (*shape, error) {
	s := &shape{step: last}
	s.plan = sync.OnceValues(func() (filler, error) { return s.planWith(nil) })
	return s, nil
}

func (s *shape) planWith(hooks []func(reflect.StructField) any) (filler, error) {
	var steps []step
	for at := s; at != nil; at = at.after {
		steps = append(steps, at.step)
	}
	slices.Reverse(steps)
	p := &planner{steps: steps[1:], hooks: hooks, used: map[int]bool{}, done: map[reflect.Type]*filler{}, active: map[reflect.Type]*filler{}}
	return p.planRoot(steps[0].typ)
}

// A planner works out how to fill a type.
type planner struct {
	steps  []step
	hooks  []func(reflect.StructField) any
	used   map[int]bool
	done   map[reflect.Type]*filler // types with no field overrides in them
	active map[reflect.Type]*filler // types that are being planned
	err    error
}

// paths are the field overrides that reach into a type: what is left of each path, by step.
type paths map[int]string

func (p *planner) planRoot(typ reflect.Type) (filler, error) {
	fields := paths{}
	for i, s := range p.steps {
		if s.kind == byField {
			fields[i] = s.path
		}
	}
	fill := p.plan(typ, typ.String(), fields)
	for i, s := range p.steps {
		switch {
		case p.used[i], s.kind == zeroUnexported:
		case s.kind == byField:
			return nil, fmt.Errorf("it has no field %q to override", s.path)
		default:
			p.failf("it has no %v to override", s.typ)
		}
	}
	return fill, p.err
}

func (p *planner) failf(format string, args ...any) filler {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	return nil
}

// plan returns the filler for typ, which the user would reach by where.
func (p *planner) plan(typ reflect.Type, where string, fields paths) filler {
	for _, known := range []*filler{p.active[typ], p.done[typ]} {
		if known != nil && len(fields) == 0 {
			return func(f *filling, dst reflect.Value) { (*known)(f, dst) }
		}
	}
	fill, outer := new(filler), p.active[typ]
	if outer == nil {
		p.active[typ] = fill
		defer delete(p.active, typ)
	}
	if len(fields) > 0 {
		// What leads back here has these overrides, so it is not the plan for its type elsewhere.
		defer func(done map[reflect.Type]*filler) { p.done = done }(p.done)
		p.done = map[reflect.Type]*filler{}
	}
	*fill = p.planWhole(typ)
	if *fill == nil {
		*fill = p.planKind(typ, where, fields)
	}
	if len(fields) == 0 {
		p.done[typ] = fill
	}
	return *fill
}

// override returns the filler that defers to step i.
func (p *planner) override(i int) filler {
	p.used[i] = true
	return func(f *filling, dst reflect.Value) { f.overrides[i](f, dst) }
}

// planWhole returns nil unless typ has a generator of its own.
func (p *planner) planWhole(typ reflect.Type) (fill filler) {
	for i, s := range p.steps {
		if s.kind == byType && s.typ == typ {
			fill = p.override(i)
		}
	}
	if fill != nil {
		return fill
	}
	if fill = ownGenerator(typ); fill != nil {
		return fill
	}
	if typ.PkgPath() == "uuid" && typ.Name() == "UUID" {
		return uuidFiller(typ)
	}
	for _, known := range knownTypes() {
		// This takes in a type that is defined as one of them.
		if typ == known.typ || typ.Kind() == reflect.Struct && known.typ.ConvertibleTo(typ) {
			return known.fill
		}
	}
	return nil
}

type knownType struct {
	typ  reflect.Type
	fill filler
}

func known[V any](g Generator[V]) knownType { return knownType{reflect.TypeFor[V](), from(g)} }

func knownTypes() []knownType {
	return []knownType{
		known[time.Time](Time()), known(Zone()), known(Map(BigInt(), func(n *big.Int) big.Int { return *n })),
		known[netip.Addr](Addr()), known[netip.AddrPort](AddrPort()), known[netip.Prefix](Prefix()),
	}
}

// ownGenerator returns nil unless typ has a Generator method for itself. One that is
// promoted from an embedded field is for that field.
func ownGenerator(typ reflect.Type) filler {
	receiver := typ
	if typ.Kind() == reflect.Pointer {
		receiver = typ.Elem()
	}
	method := reflect.New(receiver).MethodByName("Generator")
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return nil
	}
	draw, ok := method.Type().Out(0).MethodByName("Draw")
	if !ok || draw.Type.NumOut() != 1 || draw.Type.Out(0) != typ {
		return nil
	}
	// It is called late, since it may well call For.
	generator := sync.OnceValue(func() reflect.Value { return method.Call(nil)[0] })
	return func(f *filling, dst reflect.Value) {
		if g := generator(); g.Kind() == reflect.Interface && g.IsNil() {
			f.s.Misusef("the Generator method of %v returned nil", typ)
		}
		if f.s.Descend(1) > maxDepth {
			f.s.Misusef("the Generator method of %v goes on drawing from For[%[1]v], which calls it: "+
				"use For on a new type that is defined as %[1]v, and convert", typ)
		}
		dst.Set(generator().Method(draw.Index).Call([]reflect.Value{reflect.ValueOf(f.t)})[0])
		f.s.Descend(-1)
	}
}

func (p *planner) planKind(typ reflect.Type, where string, fields paths) filler {
	if fill := scalarFiller(typ); fill != nil {
		return fill
	}
	switch typ.Kind() {
	case reflect.Struct:
		return p.planStruct(typ, where, fields)
	case reflect.Array:
		return arrayFiller(typ, p.plan(typ.Elem(), where+"[i]", fields))
	case reflect.Slice:
		element := p.plan(typ.Elem(), where+"[i]", fields)
		if typ.Elem() == reflect.TypeFor[byte]() && p.planWhole(typ.Elem()) == nil {
			return from[[]byte](Bytes())
		}
		return sliceFiller(typ, element, p.recurs(typ))
	case reflect.Map:
		return mapFiller(typ, p.plan(typ.Key(), where+"[key]", nil), p.plan(typ.Elem(), where+"[k]", fields), p.recurs(typ))
	case reflect.Pointer:
		return pointerFiller(typ, p.plan(typ.Elem(), where, fields), p.recurs(typ))
	case reflect.Interface:
		return p.planInterface(typ, where)
	default:
		return p.failf("cannot fill %s, a %v: override it with gen.Field, gen.Type or gen.Zero", where, typ)
	}
}

func (p *planner) planStruct(typ reflect.Type, where string, fields paths) filler {
	fillers := make([]filler, typ.NumField())
	for i := range fillers {
		field, inside := typ.Field(i), paths{}
		at := where + "." + field.Name
		for _, step := range slices.Sorted(maps.Keys(fields)) {
			switch name, rest, deeper := strings.Cut(fields[step], "."); {
			case name != field.Name:
			case deeper:
				inside[step] = rest
			default:
				fillers[i] = p.overrideField(step, field, at)
			}
		}
		if fillers[i] == nil && len(inside) == 0 && field.Name != "_" && (field.IsExported() || !p.zeroesUnexported()) {
			fillers[i] = hookedFiller(p, field, at)
		}
		switch {
		case fillers[i] != nil, field.Name == "_", field.Type.Size() == 0:
		case field.IsExported(), field.Anonymous && field.Type.Kind() == reflect.Struct && p.planWhole(field.Type) == nil:
			fillers[i] = p.plan(field.Type, at, inside)
		case p.zeroesUnexported():
		case gosrc.IsGeneratedMessage(typ):
			p.failf("cannot fill %s, a protobuf message: give it gen.Type(protogen.Message[*%v]())", where, typ)
		default:
			p.failf("cannot fill %s, which is unexported: leave it with gen.Zero or gen.ZeroUnexported, or give %v a generator "+
				"with gen.Type or a Generator method", at, typ)
		}
	}
	return structFiller(typ, fillers)
}

func (p *planner) zeroesUnexported() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.kind == zeroUnexported })
}

func (p *planner) overrideField(step int, field reflect.StructField, at string) filler {
	switch given := p.steps[step].typ; {
	case given == nil:
	case !field.IsExported():
		p.failf("cannot set %s, which is unexported: leave it with gen.Zero, or build the struct with gen.Custom", at)
	case !given.AssignableTo(field.Type) && (given.Kind() != field.Type.Kind() || !given.ConvertibleTo(field.Type)):
		p.failf("%s is a %v, but its generator makes a %v", at, field.Type, given)
	}
	return p.override(step)
}

func (p *planner) planInterface(typ reflect.Type, where string) filler {
	// Those that do not lead back here come first: they are simpler, and end a deep value.
	var ending, recurring []filler
	for i, s := range p.steps {
		if s.kind != implementation || s.typ != typ {
			continue
		}
		p.used[i] = true
		if s.concrete == nil {
			ending = slices.Insert(ending, 0, func(*filling, reflect.Value) {})
			continue
		}
		at := where + ".(" + s.concrete.String() + ")"
		fill := p.planWhole(s.concrete)
		switch {
		case fill != nil:
		case s.concrete.Kind() == reflect.Pointer:
			fill = allocating(s.concrete, p.plan(s.concrete.Elem(), at, nil))
		default:
			fill = p.plan(s.concrete, at, nil)
		}
		if p.reaches(s.concrete, typ, map[reflect.Type]bool{}) {
			recurring = append(recurring, boxing(s.concrete, fill))
		} else {
			ending = append(ending, boxing(s.concrete, fill))
		}
	}
	if len(ending)+len(recurring) == 0 {
		return p.failf("cannot fill %s, the interface %v: list its types with gen.Implementations, or override it", where, typ)
	}
	return interfaceFiller(typ, ending, recurring)
}

// recurs reports whether a value of typ can hold another.
func (p *planner) recurs(typ reflect.Type) bool { return p.reaches(typ, typ, map[reflect.Type]bool{}) }

func (p *planner) reaches(typ, goal reflect.Type, seen map[reflect.Type]bool) bool {
	var parts []reflect.Type
	switch typ.Kind() {
	case reflect.Struct:
		for field := range typ.Fields() {
			parts = append(parts, field.Type)
		}
	case reflect.Map:
		parts = append(parts, typ.Key(), typ.Elem())
	case reflect.Array, reflect.Slice, reflect.Pointer:
		parts = append(parts, typ.Elem())
	default:
		for _, s := range p.steps {
			if s.concrete != nil && s.typ == typ {
				parts = append(parts, s.concrete)
			}
		}
	}
	return slices.ContainsFunc(parts, func(part reflect.Type) bool {
		if part == goal || seen[part] {
			return part == goal
		}
		seen[part] = true
		return p.reaches(part, goal, seen)
	})
}
