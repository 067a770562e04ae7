package gosrc

import (
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
)

// This file writes protobuf messages, by reflection, so as not to import their package.

// isBookkeeping reports whether a field of the struct t belongs to the protobuf runtime, and is no
// part of the message's value.
func isBookkeeping(t reflect.Type, field reflect.StructField) bool {
	if field.Name != "state" && field.Name != "sizeCache" {
		return false
	}
	first := t.Field(0).Type
	return first.Name() == "MessageState" && strings.HasPrefix(first.PkgPath(), "google.golang.org/protobuf/")
}

// enumSource returns the name of the constant for a protobuf enum, or nil if v is none or has none.
func enumSource(s *snapshot, v reflect.Value) *node {
	if v.Kind() != reflect.Int32 || !v.CanInterface() {
		return nil
	}
	enum, ok := v.Interface().(interface {
		String() string
		EnumDescriptor() ([]byte, []int)
	})
	if !ok {
		return nil
	}
	name, prefix := enum.String(), s.typeName(v.Type())
	// The constants of an enum inside a message are named after the message. The path of such an enum has several parts.
	_, path := enum.EnumDescriptor()
	if _, err := strconv.Atoi(name); err == nil || strings.Count(v.Type().Name(), "_") != len(path)-1 {
		return nil
	}
	if len(path) > 1 {
		prefix = prefix[:strings.LastIndexByte(prefix, '_')]
	}
	return text(prefix + "_" + name)
}

// A Parser is a generic function that makes a value from text, for values that have no literal.
type Parser struct {
	// Import and Name say where the function is.
	Import, Name string
	// Write returns the text for v, and the function that does what the call would. It returns
	// nil for a value that it has no text for.
	Write func(v any) (text string, evaluate func() any)
}

// MessageParser, once it is set, writes those protobuf messages that a literal cannot build.
var MessageParser atomic.Pointer[Parser]

func parsedMessage(s *snapshot, v reflect.Value) expression {
	parser := MessageParser.Load()
	if parser == nil || v.Kind() != reflect.Pointer || !v.CanInterface() {
		return expression{}
	}
	written, evaluate := parser.Write(v.Interface())
	if evaluate == nil {
		return expression{}
	}
	s.pointers++
	return expression{wrapper(s.std(parser.Import, parser.Name)+"["+s.typeName(v.Type())+"](", quoted(written), ")"), evaluate}
}
