// Package protogen generates protobuf messages. It is a module of its own, so that other users of
// purehegel do not depend on protobuf.
package protogen

import (
	"reflect"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
)

// Message generates valid messages of the generated type M, such as *pb.Order. Any field may be set or
// not, except that a required one always is, and at most one of each oneof. Strings are valid UTF-8. An
// open enum now and then has a number with no name. The well-known types keep to their own rules, so
// that every message can be written as JSON too. An Any is empty, or holds one of the well-known types.
// Extensions and unknown fields are not generated.
//
// A recursive message stops growing at about 100 messages in all, or 8 levels. The simplest has only its
// required fields, or for a Value, null.
func Message[M proto.Message](overrides ...Override) gen.Generator[M] {
	var zero M
	if typ := reflect.TypeFor[M](); !isGenerated(typ) {
		return invalid[M](draw.Misusef("Message[%v] %s", typ, needsGenerated))
	}
	return messages[M](zero.ProtoReflect().Type(), overrides)
}

const needsGenerated = "needs the type of a generated message, such as *pb.Order"

// isGenerated reports whether protoc-gen-go wrote typ. The nil value of such a type knows its descriptor.
func isGenerated(typ reflect.Type) bool {
	return typ.Kind() == reflect.Pointer && typ.Elem().Kind() == reflect.Struct && gosrc.IsGeneratedMessage(typ.Elem())
}

func messages[M proto.Message](typ protoreflect.MessageType, overrides []Override) gen.Generator[M] {
	root, misuse := resolve(typ, overrides)
	if misuse != nil {
		return invalid[M](misuse)
	}
	return gen.Custom(func(t *hegel.T) M {
		m := typ.New()
		(&filling{t: t, s: draw.Of(t)}).message(m, root)
		return m.Interface().(M)
	})
}

func invalid[M any](misuse *draw.Misuse) gen.Generator[M] {
	return gen.Custom(func(t *hegel.T) (m M) {
		draw.Of(t).Misuse(misuse)
		return m
	})
}

// An Override changes how [Message] fills one field. [Field] and [Unset] make them.
type Override struct {
	path string
	// typ and draw are those of the generator. They are nil for a field that is left unset.
	typ  reflect.Type
	draw func(*hegel.T) reflect.Value
	bad  *draw.Misuse
}

// Field draws the field at path from g, whenever the message that has it is present. The path is a
// field's name in the .proto file, or names joined by dots, as in "items.count". It passes through
// repeated fields and the values of maps.
//
// For a repeated field or a map, g gives either each element or value, or else the whole as a Go slice or
// map. Any kind of integer will do for any other, as long as each value fits. A nil message leaves its
// field unset. A oneof gets one of its fields that have a generator, if any does.
//
// Of two overrides for one path, the later applies. One for a path inside another's is a usage error.
func Field[V any](path string, g gen.Generator[V]) Override {
	if g == nil {
		return Override{bad: draw.Misusef("Field(%q) was given a nil generator", path)}
	}
	return Override{path: path, typ: reflect.TypeFor[V](), draw: func(t *hegel.T) reflect.Value { return reflect.ValueOf(g.Draw(t)) }}
}

// Unset leaves the field at path unset. The path is as for [Field].
func Unset(path string) Override { return Override{path: path} }

// A pathTree holds the overrides at or below one field. A nil tree has none.
type pathTree struct {
	own *Override
	// whole is whether own gives a whole list or map.
	whole  bool
	inside map[protoreflect.Name]*pathTree
}

func (p *pathTree) of(field protoreflect.FieldDescriptor) *pathTree {
	if p == nil {
		return nil
	}
	return p.inside[field.Name()]
}

func (p *pathTree) isUnset() bool { return p != nil && p.own != nil && p.own.draw == nil }
func (p *pathTree) isGiven() bool { return p != nil && p.own != nil && p.own.draw != nil }
