package equal

import (
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// go-cmp walks a protobuf message of the open API like any struct, so that the user's
// options can name its fields, and we ignore what is not data. Any other message, and one
// with extensions, is read through its ProtoReflect method (protoreflect.go).

func hasProtoReflect(t reflect.Type) bool {
	_, ok := reflect.PointerTo(t).MethodByName("ProtoReflect")
	return ok && (gosrc.IsGeneratedMessage(t) || t.Name() == "Message" && t.PkgPath() == "google.golang.org/protobuf/types/dynamicpb")
}

// isOpen reports whether a generated struct has no hidden fields but the ones that we know.
func isOpen(t reflect.Type) bool {
	for field := range t.Fields() {
		isData := field.IsExported() && strings.HasPrefix(string(field.Tag), "protobuf")
		if !isData && !slices.Contains([]string{"state", "sizeCache", "unknownFields", "extensionFields"}, field.Name) {
			return false
		}
	}
	return true
}

func hasExtensions(message reflect.Value) bool {
	extensions := message.FieldByName("extensionFields")
	return extensions.IsValid() && extensions.Len() > 0
}

// isSameInMessage reports whether a and b, the last pair on path, are parts of messages
// and make no difference to them.
func isSameInMessage(path cmp.Path, a, b reflect.Value) bool {
	if field, ok := path.Last().(cmp.StructField); ok {
		owner := path.Index(-2).Type()
		switch field.Name() {
		case "XXX_sizecache": // Older generators write this field.
			return true
		case "state", "sizeCache":
			return traitsOf(owner).message
		case "extensionFields":
			return traitsOf(owner).message && a.Len() == 0 && b.Len() == 0
		case "unknownFields":
			return traitsOf(owner).message && reflect.DeepEqual(unknownFields(a.Bytes()), unknownFields(b.Bytes()))
		}
	}
	isNilAndEmpty := (a.Kind() == reflect.Slice || a.Kind() == reflect.Map) && a.IsNil() != b.IsNil() && a.Len()+b.Len() == 0
	return isNilAndEmpty && nilMeansEmpty(path)
}

// nilMeansEmpty reports whether the slice or map at the end of path is a part of a message
// that does not tell nil from empty. Only a field of optional bytes does.
func nilMeansEmpty(path cmp.Path) bool {
	i := len(path) - 1
	switch path[i].(type) {
	case cmp.SliceIndex, cmp.MapIndex:
		i--
	}
	field, ok := path[i].(cmp.StructField)
	if !ok {
		return false
	}
	owner := path[i-1].Type()
	if traits := traitsOf(owner); !traits.openMessage || traits.meaning == nil {
		// A member of a oneof is the only field of a struct of its own.
		return owner.NumField() == 1 && strings.Contains(owner.Field(0).Tag.Get("protobuf"), ",oneof")
	}
	if field.Type() != reflect.TypeFor[[]byte]() {
		return true
	}
	message := reflect.New(owner)
	message.Elem().Field(field.Index()).SetBytes([]byte{})
	return len(messageMeaning(message).(fields)) == 0
}
