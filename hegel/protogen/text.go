package protogen

import (
	"fmt"
	"reflect"
	"strings"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// Text returns the message that text describes, in the text format of protobuf. It panics if text is
// wrong. A report uses it for a message that no Go literal can build, such as one with the opaque API.
func Text[M proto.Message](text string) M {
	if typ := reflect.TypeFor[M](); !isGenerated(typ) {
		panic(fmt.Sprintf("protogen.Text[%v] %s", typ, needsGenerated))
	}
	var zero M
	m, err := parse(zero, text)
	if err != nil {
		panic(fmt.Sprintf("protogen.Text[%T]: %v", zero, err))
	}
	return m.(M)
}

func parse(like proto.Message, text string) (proto.Message, error) {
	m := like.ProtoReflect().Type().New().Interface()
	return m, prototext.UnmarshalOptions{AllowPartial: true}.Unmarshal([]byte(text), m)
}

func init() {
	gosrc.MessageParser.Store(&gosrc.Parser{Import: reflect.TypeFor[Override]().PkgPath(), Name: "Text", Write: write})
}

// write is the [gosrc.Parser] for Text.
func write(v any) (string, func() any) {
	m, isMessage := v.(proto.Message)
	if !isMessage || !lacksLiteral(m) {
		return "", nil
	}
	text, err := prototext.MarshalOptions{AllowPartial: true}.Marshal(m)
	if parsed, parseErr := parse(m, string(text)); err != nil || parseErr != nil || !proto.Equal(parsed, m) {
		return "", nil
	}
	return string(text), func() any {
		parsed, _ := parse(m, string(text)) // The same text has just been parsed.
		return parsed
	}
}

// lacksLiteral reports whether m is a generated message with hidden fields or with extensions.
func lacksLiteral(m proto.Message) bool {
	typ := reflect.TypeOf(m)
	if !isGenerated(typ) {
		return false
	}
	for field := range m.ProtoReflect().Range {
		if field.IsExtension() {
			return true
		}
	}
	// Hidden fields can hold something even when none is set, as after a list has been emptied.
	return strings.HasPrefix(typ.Elem().Field(0).Tag.Get("protogen"), "opaque")
}
