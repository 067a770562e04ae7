package gosrc

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
)

// This file writes protobuf messages, by reflection, so as not to import their package.

// isBookkeeping reports whether a field of the struct t belongs to the protobuf runtime, and is no
// part of the message's value.
func isBookkeeping(t reflect.Type, field reflect.StructField) bool {
	return (field.Name == "state" || field.Name == "sizeCache") && IsGeneratedMessage(t)
}

// enumSource returns the name of the constant for a protobuf enum, or nil if v is none or has none.
// If the constant's name is in doubt, it returns the number, with the value's name in a comment.
func enumSource(s *snapshot, v reflect.Value) *node {
	if v.Kind() != reflect.Int32 || !v.CanInterface() {
		return nil
	}
	describe := v.MethodByName("Descriptor")
	if !describe.IsValid() || describe.Type().String() != "func() protoreflect.EnumDescriptor" {
		return nil
	}
	name, _ := ask(v, fmt.Stringer.String)
	if _, err := strconv.Atoi(name); err == nil || name == "" {
		return nil
	}
	enum := describe.Call(nil)[0]
	file := enum.MethodByName("ParentFile").Call(nil)[0]
	fullName, pkg := enum.MethodByName("FullName").Call(nil)[0].String(), file.MethodByName("Package").Call(nil)[0].String()
	// The type of an enum inside a message is Message_Enum, and its constants are Message_NAME.
	nesting, prefix := strings.Count(strings.TrimPrefix(fullName, pkg+"."), "."), s.typeName(v.Type())
	if strings.Count(v.Type().Name(), "_") != nesting || mayStripPrefixes(file.Interface()) {
		return textf("%s(%d %s)", prefix, v.Int(), comment(name))
	}
	if nesting > 0 {
		prefix = prefix[:strings.LastIndexByte(prefix, '_')]
	}
	return text(prefix + "_" + name)
}

// mayStripPrefixes reports whether a file's descriptor is of edition 2024 or later, where an option can
// shorten the names of an enum's constants.
func mayStripPrefixes(descriptor any) bool {
	const edition2024 = 1001
	file, ok := descriptor.(interface{ Edition() int32 })
	return ok && file.Edition() >= edition2024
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
