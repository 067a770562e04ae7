package protogen

import (
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// wellKnown holds the fillers of the messages that have rules beyond their fields' types.
var wellKnown map[protoreflect.FullName]func(*filling, protoreflect.Message)

// The fillers refer back to the table, so it cannot be given in its declaration.
func init() {
	wellKnown = map[protoreflect.FullName]func(*filling, protoreflect.Message){
		"google.protobuf.Timestamp": fillTimestamp, "google.protobuf.Duration": fillDuration, "google.protobuf.FieldMask": fillFieldMask,
		"google.protobuf.Value": fillValue, "google.protobuf.Any": fillAny,
	}
}

func fieldOf(m protoreflect.Message, name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func setTime(m protoreflect.Message, seconds int64, nanos int32) {
	m.Set(fieldOf(m, "seconds"), protoreflect.ValueOfInt64(seconds))
	m.Set(fieldOf(m, "nanos"), protoreflect.ValueOfInt32(nanos))
}

var timestamps = gen.Time().Min(time.Time{}).Max(time.Date(9999, time.December, 31, 23, 59, 59, 999_999_999, time.UTC))

func fillTimestamp(f *filling, m protoreflect.Message) {
	if f.s.More(0.9, draw.Undecided) { // Otherwise it is empty, which is simplest.
		t := timestamps.Draw(f.t)
		setTime(m, t.Unix(), int32(t.Nanosecond()))
	}
}

func fillDuration(f *filling, m protoreflect.Message) {
	const tenThousandYears = 315_576_000_000
	seconds, nanos := f.s.Int(-tenThousandYears, tenThousandYears), int32(f.s.Int(-999_999_999, 999_999_999))
	if seconds != 0 && (seconds < 0) != (nanos < 0) {
		nanos = -nanos
	}
	setTime(m, seconds, nanos)
}

// maskPaths holds those that come back the same from the camel case of JSON.
var maskPaths = gen.SliceOf(gen.Regexp(`[a-z][a-z0-9]{0,7}(?:[._][a-z][a-z0-9]{0,7}){0,4}`))

func fillFieldMask(f *filling, m protoreflect.Message) {
	for _, path := range maskPaths.Draw(f.t) {
		m.Mutable(fieldOf(m, "paths")).List().Append(protoreflect.ValueOfString(path))
	}
}

// fillValue always sets one kind. JSON has no number that is not finite.
func fillValue(f *filling, m protoreflect.Message) {
	kinds := []protoreflect.Name{"null_value", "bool_value", "number_value", "string_value", "list_value", "struct_value"}
	if f.isFull() {
		kinds = kinds[:4]
	}
	if field := fieldOf(m, kinds[f.s.Index(choice.Branch, len(kinds))]); field.Kind() == protoreflect.DoubleKind {
		m.Set(field, protoreflect.ValueOfFloat64(gen.Float[float64]().Finite().Draw(f.t)))
	} else {
		f.field(m, field, nil)
	}
}

// packable lists what an Any may hold. Their packages are linked, so every reader can resolve them.
var packable = []proto.Message{
	(*wrapperspb.StringValue)(nil), (*wrapperspb.Int64Value)(nil), (*durationpb.Duration)(nil), (*timestamppb.Timestamp)(nil), (*structpb.Struct)(nil),
}

func fillAny(f *filling, m protoreflect.Message) {
	if !f.s.More(0.9, draw.Undecided) {
		return
	}
	inner := packable[f.s.Index(choice.Branch, len(packable))].ProtoReflect().Type().New()
	f.message(inner, nil)
	// Package protojson packs in this way too, so the bytes come back the same.
	packed, err := proto.MarshalOptions{Deterministic: true}.Marshal(inner.Interface())
	if err != nil {
		f.s.Misusef("a %s could not be put in an Any: %v", inner.Descriptor().FullName(), err)
	}
	m.Set(fieldOf(m, "type_url"), protoreflect.ValueOfString("type.googleapis.com/"+string(inner.Descriptor().FullName())))
	m.Set(fieldOf(m, "value"), protoreflect.ValueOfBytes(packed))
}
