package protogen_test

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/protoeditions"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/protogen"
	"github.com/purehegel/purehegel/internal/testenv"
)

// messageTypes returns every message type of the well-known files and descriptor.proto, and of a file
// of each syntax with every kind of field.
func messageTypes(t *testing.T) (types []protoreflect.MessageType) {
	var add func(protoreflect.MessageDescriptors)
	add = func(messages protoreflect.MessageDescriptors) {
		for i := range messages.Len() {
			if d := messages.Get(i); !d.IsMapEntry() {
				typ, err := protoregistry.GlobalTypes.FindMessageByName(d.FullName())
				if err != nil {
					t.Fatal(err)
				}
				types = append(types, typ)
				add(d.Messages())
			}
		}
	}
	for _, m := range []proto.Message{
		new(anypb.Any), new(apipb.Api), new(durationpb.Duration), new(emptypb.Empty), new(fieldmaskpb.FieldMask),
		new(sourcecontextpb.SourceContext), new(structpb.Struct), new(timestamppb.Timestamp), new(typepb.Type),
		new(wrapperspb.BoolValue), new(descriptorpb.FileDescriptorSet), new(fields2), new(fields3), new(protoeditions.FieldTestMessage),
	} {
		add(m.ProtoReflect().Descriptor().ParentFile().Messages())
	}
	return types
}

func roundTrip(t *hegel.T, m proto.Message, marshal func(proto.Message) ([]byte, error), unmarshal func([]byte, proto.Message) error) {
	t.Helper()
	data, err := marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	decoded := m.ProtoReflect().New().Interface()
	if err := unmarshal(data, decoded); err != nil {
		t.Fatal(err)
	}
	if !proto.Equal(decoded, m) {
		t.Fatalf("it came back as %v", decoded)
	}
}

func roundTrips(t *hegel.T, m proto.Message) {
	roundTrip(t, m, proto.Marshal, proto.Unmarshal)
	roundTrip(t, m, protojson.Marshal, protojson.Unmarshal)
}

func TestEveryTypeRoundTripsAndReachesEveryField(t *testing.T) {
	for _, typ := range messageTypes(t) {
		t.Run(string(typ.Descriptor().FullName()), func(t *testing.T) {
			g, fields := protogen.OfType(typ), typ.Descriptor().Fields()
			unreached := map[protoreflect.Name]bool{}
			for i := range fields.Len() {
				unreached[fields.Get(i).Name()] = true
			}
			hegel.Test(t, func(t *hegel.T) {
				m := g.Draw(t)
				roundTrips(t, m)
				for field := range m.ProtoReflect().Range {
					delete(unreached, field.Name())
				}
			}, hegel.Seed(1), hegel.Cases(300))
			if len(unreached) > 0 {
				t.Errorf("no message had %v", slices.Sorted(maps.Keys(unreached)))
			}
		})
	}
}

func TestTheSimplestHasOnlyItsRequiredFields(t *testing.T) {
	for _, typ := range messageTypes(t) {
		m := smallest(t, protogen.OfType(typ), anything)
		for field := range m.ProtoReflect().Range {
			// A Value must have a kind.
			if field.Cardinality() != protoreflect.Required && field.FullName() != "google.protobuf.Value.null_value" {
				t.Errorf("the simplest message has %s", field.FullName())
			}
		}
		if err := proto.CheckInitialized(m); err != nil {
			t.Error(err)
		}
	}
}

func TestAFieldWithPresenceMayBeUnsetOrZero(t *testing.T) {
	messages := sample(t, protogen.Message[*fields2](), 300)
	for what, holds := range map[string]func(*fields2) bool{
		"an unset number":     func(m *fields2) bool { return m.OptionalInt32 == nil },
		"a set zero":          func(m *fields2) bool { return m.OptionalInt32 != nil && *m.OptionalInt32 == 0 },
		"set and empty bytes": func(m *fields2) bool { return m.OptionalBytes != nil && len(m.OptionalBytes) == 0 },
		"an unset oneof":      func(m *fields2) bool { return m.OneofField == nil && m.OneofTwo != nil },
		"a oneof set to zero": func(m *fields2) bool { return m.OneofTwo != nil && m.GetOneofTwo_1() == 0 && m.GetOneofTwo_2() == 0 },
	} {
		if !slices.ContainsFunc(messages, holds) {
			t.Errorf("no message has %s", what)
		}
	}
}

func TestOnlyAnOpenEnumHasNumbersWithNoName(t *testing.T) {
	hegel.Equal(t, smallest(t, protogen.Message[*fields3](), func(m *fields3) bool { return m.OptionalEnum != 0 }), &fields3{OptionalEnum: 1})
	for _, m := range sample(t, protogen.Message[*fields2](), 300) {
		if n := m.GetRequiredEnum(); n != 0 && n != 1 {
			t.Fatalf("a closed enum is %d", n)
		}
	}
}

func TestCollectionsShrink(t *testing.T) {
	got := smallest(t, protogen.Message[*fields3](), func(m *fields3) bool { return len(m.MapInt32Int64) > 1 && len(m.RepeatedString) > 2 })
	hegel.Equal(t, got, &fields3{MapInt32Int64: map[int32]int64{0: 0, 1: 0}, RepeatedString: []string{"", "", ""}})
}

// measure returns the number of messages in m, and how deeply they nest.
func measure(t *testing.T, m proto.Message) (count, depth int) {
	level := 0
	visit := func(change int) func(protopath.Values) error {
		return func(path protopath.Values) error {
			if _, isMessage := path.Index(-1).Value.Interface().(protoreflect.Message); isMessage {
				level += change
				count, depth = count+max(change, 0), max(depth, level)
			}
			return nil
		}
	}
	if err := (protorange.Options{}).Range(m.ProtoReflect(), visit(1), visit(-1)); err != nil {
		t.Fatal(err)
	}
	return count, depth
}

func TestRecursionReachesItsLimitsAndStops(t *testing.T) {
	most, deepest := 0, 0
	for _, m := range sample(t, protogen.Message[*descriptorpb.DescriptorProto](), 500) {
		count, depth := measure(t, m)
		most, deepest = max(most, count), max(deepest, depth)
	}
	if most < 80 || most > 120 || deepest != 8 {
		t.Errorf("got up to %d messages and %d levels, want about 100 and 8", most, deepest)
	}
}

func TestRequiredFieldsWithoutEndAreAUsageError(t *testing.T) {
	file, err := protodesc.NewFile(protogen.Text[*descriptorpb.FileDescriptorProto](`name: "loop.proto"
		message_type { name: "Loop" field { name: "next" number: 1 label: LABEL_REQUIRED type: TYPE_MESSAGE type_name: ".Loop" } }`), nil)
	if err != nil {
		t.Fatal(err)
	}
	g := protogen.OfType(dynamicpb.NewMessageType(file.Messages().Get(0)))
	err = hegel.Run(func(t *hegel.T) { g.Draw(t) })
	if usage, ok := errors.AsType[*hegel.UsageError](err); !ok || !strings.Contains(usage.Message, "no Loop is valid") {
		t.Errorf("got %v, want a usage error", err)
	}
}

// plantBug is a variable that makes FuzzMessage claim that no type has two fields.
const plantBug = "PUREHEGEL_TEST_PLANT_BUG"

func FuzzMessage(f *testing.F) {
	g := protogen.Message[*typepb.Type]()
	hegel.Fuzz(f, func(t *hegel.T) {
		m := g.Draw(t)
		roundTrips(t, m)
		if len(m.Fields) > 1 && os.Getenv(plantBug) != "" {
			t.Fatal("the type has two fields")
		}
	}, hegel.Seed(1))
}

func TestTheFuzzerFindsAndShrinksAMessage(t *testing.T) {
	if r := testenv.FuzzSelf(t, "FuzzMessage", 50000, plantBug+"=1"); r.Passed || !strings.Contains(r.Output, "&typepb.Type{Fields: []*typepb.Field{{}, {}}}") {
		t.Errorf("the fuzzer did not report the smallest message:\n%s", r.Output)
	}
}

// One operation is a case that draws one message.
func benchmark[M proto.Message](b *testing.B) {
	g := protogen.Message[M]()
	b.ReportAllocs()
	hegel.Test(b, func(t *hegel.T) { g.Draw(t) }, hegel.Seed(1), hegel.Cases(b.N))
}

func BenchmarkMessage(b *testing.B) {
	b.Run("small", benchmark[*durationpb.Duration])
	b.Run("large", benchmark[*descriptorpb.FileDescriptorProto])
}
