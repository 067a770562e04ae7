package protogen

import (
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/choice"
)

// A scalarKind is how to draw the values of one kind of field.
type scalarKind struct {
	typ  reflect.Type
	draw func(*hegel.T) protoreflect.Value
}

func kindOf[V any](g gen.Generator[V], valueOf func(V) protoreflect.Value) scalarKind {
	return scalarKind{reflect.TypeFor[V](), func(t *hegel.T) protoreflect.Value { return valueOf(g.Draw(t)) }}
}

var scalars = func() map[protoreflect.Kind]scalarKind {
	int32s, uint32s := kindOf(gen.Int[int32](), protoreflect.ValueOfInt32), kindOf(gen.Int[uint32](), protoreflect.ValueOfUint32)
	int64s, uint64s := kindOf(gen.Int[int64](), protoreflect.ValueOfInt64), kindOf(gen.Int[uint64](), protoreflect.ValueOfUint64)
	return map[protoreflect.Kind]scalarKind{
		protoreflect.Int32Kind: int32s, protoreflect.Sint32Kind: int32s, protoreflect.Sfixed32Kind: int32s,
		protoreflect.Int64Kind: int64s, protoreflect.Sint64Kind: int64s, protoreflect.Sfixed64Kind: int64s,
		protoreflect.Uint32Kind: uint32s, protoreflect.Fixed32Kind: uint32s,
		protoreflect.Uint64Kind: uint64s, protoreflect.Fixed64Kind: uint64s,
		protoreflect.BoolKind:   kindOf(gen.Bool(), protoreflect.ValueOfBool),
		protoreflect.FloatKind:  kindOf(gen.Float[float32](), protoreflect.ValueOfFloat32),
		protoreflect.DoubleKind: kindOf(gen.Float[float64](), protoreflect.ValueOfFloat64),
		protoreflect.StringKind: kindOf(gen.String(), protoreflect.ValueOfString),
		protoreflect.BytesKind:  kindOf(gen.Bytes(), protoreflect.ValueOfBytes),
		protoreflect.EnumKind:   kindOf(gen.Int[protoreflect.EnumNumber](), protoreflect.ValueOfEnum),
	}
}()

// scalar draws one value of a field that is no message.
func (f *filling) scalar(field protoreflect.FieldDescriptor) protoreflect.Value {
	enum := field.Enum()
	if enum == nil {
		return scalars[field.Kind()].draw(f.t)
	}
	// An open enum may hold any number, as when a later version of the schema wrote it. JSON has only one null.
	named := enum.Values()
	if !enum.IsClosed() && enum.FullName() != "google.protobuf.NullValue" && f.s.Bool(0.05) {
		return scalars[protoreflect.EnumKind].draw(f.t)
	}
	return protoreflect.ValueOfEnum(named.Get(f.s.Index(choice.Value, named.Len())).Number())
}
