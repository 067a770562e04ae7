package protogen

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purehegel/purehegel/hegel/gen"
)

// OfType is [Message] for a type that is known only at run time.
func OfType(typ protoreflect.MessageType) gen.Generator[proto.Message] {
	return messages[proto.Message](typ, nil)
}
