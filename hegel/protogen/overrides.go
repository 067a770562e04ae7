package protogen

import (
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purehegel/purehegel/internal/convert"
	"github.com/purehegel/purehegel/internal/draw"
)

// resolve checks overrides against the type of a message, and returns them as a tree.
func resolve(typ protoreflect.MessageType, overrides []Override) (*pathTree, *draw.Misuse) {
	root := new(pathTree)
	for _, o := range overrides {
		if o.bad != nil {
			return nil, o.bad
		}
		if i := slices.IndexFunc(overrides, func(outer Override) bool { return strings.HasPrefix(o.path, outer.path+".") }); i >= 0 {
			return nil, draw.Misusef("the override for %q would have no effect, since another decides all of %q: remove one of them", o.path, overrides[i].path)
		}
		at, message := root, typ.Descriptor()
		var field protoreflect.FieldDescriptor
		for name := range strings.SplitSeq(o.path, ".") {
			if message == nil {
				return nil, draw.Misusef("the path %q goes on after %s, which is no message", o.path, field.FullName())
			}
			if _, isSpecial := wellKnown[message.FullName()]; isSpecial {
				return nil, draw.Misusef("the path %q leads into a %s, whose fields depend on each other: give a generator for all of it", o.path, message.FullName())
			}
			if field = message.Fields().ByName(protoreflect.Name(name)); field == nil {
				return nil, draw.Misusef("the path %q is wrong: %s has no field %q. Use the names in the .proto file", o.path, message.FullName(), name)
			}
			if at.inside == nil {
				at.inside = map[protoreflect.Name]*pathTree{}
			}
			if at.inside[field.Name()] == nil {
				at.inside[field.Name()] = new(pathTree)
			}
			at, message = at.inside[field.Name()], elementOf(field).Message()
		}
		at.own, at.whole = &o, o.typ != nil && isWhole(o.typ, field)
		switch {
		case o.typ == nil && field.Cardinality() == protoreflect.Required:
			return nil, draw.Misusef("Unset(%q) would make the message invalid, since %s is required", o.path, field.FullName())
		case o.typ != nil && !at.whole && !fits(o.typ, elementOf(field)):
			return nil, draw.Misusef("the generator for %q makes a %v, which %s cannot hold", o.path, o.typ, field.FullName())
		}
	}
	return root, nil
}

// elementOf returns the descriptor of a map's values, and otherwise field itself.
func elementOf(field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	if field.IsMap() {
		return field.MapValue()
	}
	return field
}

// isWhole reports whether a value of typ can be all of a repeated field or a map.
func isWhole(typ reflect.Type, field protoreflect.FieldDescriptor) bool {
	return field.IsList() && typ.Kind() == reflect.Slice && fits(typ.Elem(), field) ||
		field.IsMap() && typ.Kind() == reflect.Map && fits(typ.Key(), field.MapKey()) && fits(typ.Elem(), field.MapValue())
}

// fits reports whether a value of typ can be one value of field.
func fits(typ reflect.Type, field protoreflect.FieldDescriptor) bool {
	if field.Message() == nil {
		return convert.Possible(typ, goType(field))
	}
	sample, isMessage := reflect.Zero(typ).Interface().(proto.Message)
	return isMessage && isGenerated(typ) && sample.ProtoReflect().Descriptor() == field.Message()
}

// goType returns the type in which package protoreflect holds a value of a field that is no message.
func goType(field protoreflect.FieldDescriptor) reflect.Type {
	return scalars[field.Kind()].typ
}

// given returns a value that the user's generator has made for field. It is not valid for a nil message.
func (f *filling) given(v reflect.Value, field protoreflect.FieldDescriptor) protoreflect.Value {
	if field.Message() != nil {
		if v.IsNil() {
			if field.Cardinality() == protoreflect.Required {
				f.s.Misusef("the generator for %s made nil, but the field is required: have it always make a message", field.FullName())
			}
			return protoreflect.Value{}
		}
		return protoreflect.ValueOfMessage(proto.Clone(v.Interface().(proto.Message)).ProtoReflect()) // The generator may give it again.
	}
	converted := reflect.New(goType(field)).Elem()
	if !convert.Set(converted, v) {
		f.s.Misusef("the generator for %s made %v, which does not fit in its type %v: narrow it", field.FullName(), v, field.Kind())
	}
	return protoreflect.ValueOf(converted.Interface())
}

// setWhole sets a repeated field or a map to a Go slice or map. It leaves out nil messages.
func (f *filling) setWhole(m protoreflect.Message, field protoreflect.FieldDescriptor, whole reflect.Value) {
	for key, element := range whole.Seq2() {
		switch v := f.given(element, elementOf(field)); {
		case !v.IsValid():
		case field.IsMap():
			m.Mutable(field).Map().Set(f.given(key, field.MapKey()).MapKey(), v)
		default:
			m.Mutable(field).List().Append(v)
		}
	}
}
