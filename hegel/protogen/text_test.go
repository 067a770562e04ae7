package protogen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/enumprefix"
	opaque "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_opaque"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/gofeaturespb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/protogen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestTextParsesAMessageThatMayLackRequiredFields(t *testing.T) {
	hegel.Equal(t, protogen.Text[*fields2](`optional_int32: 3`), &fields2{OptionalInt32: new(int32(3))})
}

func TestTextPanicsWithTheCause(t *testing.T) {
	for want, parse := range map[string]func(){
		"unknown field: title":                  func() { protogen.Text[*typepb.Type](`title: "a"`) },
		"needs the type of a generated message": func() { protogen.Text[proto.Message]("") },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "protogen.Text[") || !strings.Contains(got, want) {
					t.Errorf("got the panic %q, want one with %q", got, want)
				}
			}()
			parse()
		}()
	}
}

func TestACounterexampleHasOnlyTheFieldsThatAreSet(t *testing.T) {
	type field = descriptorpb.FieldDescriptorProto
	for want, failure := range map[string]*hegel.Failure{
		"&descriptorpb.FieldDescriptorProto{Number: new(int32(6))}": find(t, protogen.Message[*field](), func(m *field) bool {
			return proto.Size(m) > 0 && m.GetNumber() > 5 // Size writes to the message's cache.
		}),
		"&typepb.Field{Kind: typepb.Field_TYPE_BYTES}": find(t, protogen.Message[*typepb.Field](), func(m *typepb.Field) bool {
			return m.Kind == typepb.Field_TYPE_BYTES
		}),
		"&structpb.Value{Kind: &structpb.Value_BoolValue{BoolValue: true}}": find(t, protogen.Message[*structpb.Value](), (*structpb.Value).GetBoolValue),

		"typepb.Syntax_SYNTAX_PROTO3":                           find(t, gen.Just(typepb.Syntax_SYNTAX_PROTO3), anything),
		`protogen.Text[*test_name_clash_opaque.M7]("bar:true")`: find(t, protogen.Message[*opaque.M7](), (*opaque.M7).GetBar),
		`protogen.Text[*test_name_clash_opaque.M7]("")`:         find(t, protogen.Message[*opaque.M7](), anything),
		"typepb.Syntax(99)":                                     find(t, gen.Just(typepb.Syntax(99)), anything),
		"enumprefix.Strip(1 /* STRIP_ONE */)":                   find(t, gen.Just(enumprefix.Strip_ONE), anything),
	} {
		if got := failure.Draws[0].Source; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// pastedProgram is given calls of check, and the imports that those need.
const pastedProgram = `package main

import (
	"errors"
	"log"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/protogen"
%s)

var _ = math.NaN

func check[M proto.Message](wire string, printed M, keep hegel.Option) {
	want := printed.ProtoReflect().New().Interface()
	if err := proto.Unmarshal([]byte(wire), want); err != nil || !proto.Equal(printed, want) {
		log.Fatalf("the source gives %%v, want %%v: %%v", printed, want, err)
	}
	err := hegel.Run(func(t *hegel.T) {
		if proto.Equal(protogen.Message[M]().Draw(t), want) {
			t.Fatal("found")
		}
	}, keep, hegel.Phases(hegel.PhaseExplicit))
	if failure, ok := errors.AsType[*hegel.Failure](err); !ok || failure.Message != "found" {
		log.Fatalf("the keep: line of %%v gives %%v", want, err)
	}
}

func main() {
var keep hegel.Option
%s}
`

// largeFailures returns failures that have not been shrunk, so that their messages have many kinds of field.
func largeFailures[M proto.Message](t *testing.T, size int) (failures []*hegel.Failure) {
	for seed := range uint64(5) {
		failures = append(failures, find(t, protogen.Message[M](), func(m M) bool { return proto.Size(m) >= size },
			hegel.Seed(seed), hegel.Phases(hegel.PhaseGenerate)))
	}
	return failures
}

func TestCounterexamplesCompileAndTheirKeepLinesReplay(t *testing.T) {
	testenv.NeedNativeGo(t)
	extended := new(descriptorpb.FeatureSet)
	proto.SetExtension(extended, gofeaturespb.E_Go, &gofeaturespb.GoFeatures{LegacyUnmarshalJsonEnum: new(true)})

	var imports, calls strings.Builder
	fmt.Fprintf(&imports, "\t_ %q\n", reflect.TypeFor[gofeaturespb.GoFeatures]().PkgPath())
	for _, failures := range [][]*hegel.Failure{
		largeFailures[*fields2](t, 300), largeFailures[*fields3](t, 50), largeFailures[*structpb.Struct](t, 30),
		largeFailures[*descriptorpb.FileDescriptorProto](t, 100), largeFailures[*opaque.M7](t, 4), largeFailures[*opaque.M7](t, 0),
		{find(t, gen.Just(extended), anything)},
	} {
		for _, failure := range failures {
			m := failure.Draws[0].Value.(proto.Message)
			wire, err := proto.Marshal(m)
			if err != nil {
				t.Fatal(err)
			}
			_, keep, _ := strings.Cut(failure.Error(), "\nkeep:")
			keep, _, _ = strings.Cut(keep, "\nrerun:")
			keep, _, _ = strings.Cut(keep, "which needs import")
			if !strings.Contains(keep, "hegel.Example(") {
				if len(failure.Draws[0].Source) < 200 {
					t.Fatalf("a short value is not kept as an Example:\n%v", failure)
				}
				keep = fmt.Sprintf("hegel.Replay(%q)", failure.Token) // The report leaves out a long token.
			}
			fmt.Fprintf(&calls, "keep = %s\ncheck(%q, %s, keep)\n", strings.TrimSpace(keep), wire, failure.Draws[0].Source)
			if line := fmt.Sprintf("\t%q\n", reflect.TypeOf(m).Elem().PkgPath()); !strings.Contains(imports.String(), line) {
				imports.WriteString(line)
			}
		}
	}
	program := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(program, fmt.Appendf(nil, pastedProgram, &imports, &calls), 0o666); err != nil {
		t.Fatal(err)
	}
	if r := testenv.Collect(t, exec.CommandContext(t.Context(), "go", "run", program)); !r.Passed {
		t.Error(r.Output)
	}
}
