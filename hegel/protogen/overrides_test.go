package protogen_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/proto2"
	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/proto3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/protogen"
)

func TestFieldGivesScalarsOfAnyFittingType(t *testing.T) {
	for _, m := range sample(t, protogen.Message[*fields2](
		protogen.Field("optional_uint64", gen.Just(7)), protogen.Field("optional_float", gen.Just(0.5)),
		protogen.Field("optional_enum", gen.Just(proto2.FieldTestMessage_ONE)), protogen.Field("required_bytes", gen.Just([]byte("x"))),
		protogen.Field("optional_string", gen.Just("earlier")), protogen.Field("optional_string", gen.Just("later")),
	), 30) {
		hegel.Equal(t, []any{m.GetOptionalUint64(), m.GetOptionalFloat(), m.GetOptionalEnum(), m.RequiredBytes, m.GetOptionalString()},
			[]any{uint64(7), float32(0.5), proto2.FieldTestMessage_ONE, []byte("x"), "later"})
	}
}

func TestFieldGivesEachElementOrValue(t *testing.T) {
	g := protogen.Message[*fields3](protogen.Field("repeated_int32", gen.Range(5, 9)), protogen.Field("map_int32_int64", gen.Range(3, 4)))
	hegel.Equal(t, smallest(t, g, anything), &fields3{})
	hegel.Equal(t, smallest(t, g, func(m *fields3) bool { return len(m.RepeatedInt32) > 1 && len(m.MapInt32Int64) > 0 }),
		&fields3{RepeatedInt32: []int32{5, 5}, MapInt32Int64: map[int32]int64{0: 3}})
}

func TestFieldGivesAWholeCollectionLessItsNilMessages(t *testing.T) {
	type inner = proto3.FieldTestMessage_Message
	g := protogen.Message[*fields3](protogen.Field("repeated_int32", gen.Just([]int{1, 2})),
		protogen.Field("repeated_Message", gen.Just([]*inner{nil, {}})),
		protogen.Field("map_string_message", gen.Just(map[string]*inner{"a": {}, "b": nil})))
	hegel.Equal(t, smallest(t, g, anything),
		&fields3{RepeatedInt32: []int32{1, 2}, Repeated_Message: []*inner{{}}, MapStringMessage: map[string]*inner{"a": {}}})
}

func TestFieldCopiesAMessageAndLeavesOutANilOne(t *testing.T) {
	shared := &sourcecontextpb.SourceContext{FileName: "a"}
	for _, m := range sample(t, protogen.Message[*typepb.Type](
		protogen.Field("source_context", gen.Just(shared)), protogen.Field("fields", gen.Just[*typepb.Field](nil)),
	), 30) {
		if m.SourceContext == shared || !proto.Equal(m.SourceContext, shared) || len(m.Fields) > 0 {
			t.Fatalf("got %v, want a copy of the context and no fields", m)
		}
	}
}

func TestAPathPassesThroughRepeatedFieldsAndAppliesOnlyThere(t *testing.T) {
	type message = descriptorpb.DescriptorProto
	g := protogen.Message[*message](protogen.Field("nested_type.name", gen.Just("Inner")), protogen.Unset("nested_type.field"))
	var nested []*message
	messages := sample(t, g, 100)
	for _, m := range messages {
		nested = append(nested, m.NestedType...)
	}
	isFree := func(m *message) bool { return m.GetName() != "Inner" || len(m.Field) > 0 }
	hegel.Equal(t, slices.ContainsFunc(nested, isFree), false)
	hegel.Equal(t, slices.ContainsFunc(messages, isFree), true)
	hegel.Equal(t, slices.ContainsFunc(nested, func(m *message) bool { return slices.ContainsFunc(m.NestedType, isFree) }), true)
}

func TestAOneofGetsOnlyItsFieldsThatAreGivenOrNotUnset(t *testing.T) {
	seen := map[string]bool{}
	for _, m := range sample(t, protogen.Message[*fields2](
		protogen.Field("oneof_bool", gen.Bool()), protogen.Field("oneof_string", gen.String()), protogen.Unset("oneof_two_1"),
	), 100) {
		oneofs := m.ProtoReflect().Descriptor().Oneofs()
		for i := range oneofs.Len() {
			if field := m.ProtoReflect().WhichOneof(oneofs.Get(i)); field != nil {
				seen[string(field.Name())] = true
			} else {
				seen["no "+string(oneofs.Get(i).Name())] = true
			}
		}
	}
	hegel.Equal(t, seen, map[string]bool{"oneof_bool": true, "oneof_string": true, "oneof_two_2": true, "no oneof_two": true})
}

func drawOf[M proto.Message](overrides ...protogen.Override) func(*hegel.T) {
	g := protogen.Message[M](overrides...)
	return func(t *hegel.T) { g.Draw(t) }
}

func TestUsageErrors(t *testing.T) {
	type wrapper struct{ *typepb.Type }
	type inner = proto2.FieldTestMessage_Message
	field, unset, names := protogen.Field[int], protogen.Unset, gen.Just("a")
	for _, test := range []struct {
		want     string
		property func(*hegel.T)
	}{
		{"needs the type of a generated message", drawOf[proto.Message]()},
		{"needs the type of a generated message", drawOf[*dynamicpb.Message]()},
		{"needs the type of a generated message", drawOf[*wrapper]()},
		{`Field("name") was given a nil generator`, drawOf[*typepb.Type](field("name", nil))},
		{`has no field "Name". Use the names in the .proto file`, drawOf[*typepb.Type](unset("Name"))},
		{`has no field ""`, drawOf[*typepb.Type](protogen.Override{})},
		{"goes on after google.protobuf.Type.name, which is no message", drawOf[*typepb.Type](unset("name.first"))},
		{"leads into a google.protobuf.Value", drawOf[*structpb.Struct](unset("fields.bool_value"))},
		{"required_bool is required", drawOf[*fields2](unset("required_bool"))},
		{"makes a int, which google.protobuf.Type.name cannot hold", drawOf[*typepb.Type](field("name", gen.Just(1)))},
		{"makes a *typepb.Enum, which", drawOf[*typepb.Type](protogen.Field("fields", protogen.Message[*typepb.Enum]()))},
		{"makes a *dynamicpb.Message, which", drawOf[*typepb.Type](protogen.Field("fields", gen.Just[*dynamicpb.Message](nil)))},
		{"made -1, which does not fit in its type uint32", drawOf[*fields3](field("optional_uint32", gen.Just(-1)))},
		{"made nil, but the field is required", drawOf[*fields2](protogen.Field("required_Message", gen.Just[*inner](nil)))},
		{`"fields.name" would have no effect`, drawOf[*typepb.Type](unset("fields"), protogen.Field("fields.name", names))},
		{`"fields.name" would have no effect`, drawOf[*typepb.Type](unset("fields.name"), protogen.Field("fields", protogen.Message[*typepb.Field]()))},
	} {
		err := hegel.Run(test.property, hegel.Seed(1))
		usage, ok := errors.AsType[*hegel.UsageError](err)
		if !ok || !strings.Contains(usage.Message, test.want) || filepath.Base(usage.File) != "overrides_test.go" {
			t.Errorf("got %v, want a usage error in this file with %q", err, test.want)
		}
	}
}
