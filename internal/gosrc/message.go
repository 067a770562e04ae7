package gosrc

import "reflect"

// IsGeneratedMessage reports whether the struct t was generated for a protobuf message. It goes by the
// first field, since a struct that only embeds a message has the message's methods too.
func IsGeneratedMessage(t reflect.Type) bool {
	if t.NumField() == 0 {
		return false
	}
	first := t.Field(0).Type
	return first.Name() == "MessageState" && first.PkgPath() == "google.golang.org/protobuf/internal/impl"
}
