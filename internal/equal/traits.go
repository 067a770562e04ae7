package equal

import (
	"reflect"
	"sync"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// The traits of a type say how its values are compared.
type traits struct {
	// plain is whether two values that reflect.DeepEqual accepts are sure to be equal.
	plain bool
	// hasEqual is whether go-cmp would call an Equal method.
	hasEqual bool
	// meaning, if it is not nil, takes a pointer to a struct and returns what to compare instead.
	meaning func(pointer reflect.Value) any
	// message is whether this is a struct that protoc-gen-go generated, and openMessage
	// whether its data is also in exported fields, which the user's options may name.
	message, openMessage bool
}

var knownTraits sync.Map // reflect.Type → *traits

func traitsOf(t reflect.Type) *traits {
	if known, ok := knownTraits.Load(t); ok {
		return known.(*traits)
	}
	found := &traits{plain: isPlain(t, map[reflect.Type]bool{}), hasEqual: hasEqual(t)}
	if t.Kind() == reflect.Struct {
		found.meaning = standardMeaning(t)
		found.message = gosrc.IsGeneratedMessage(t)
		found.openMessage = found.message && isOpen(t)
		if hasProtoReflect(t) {
			found.meaning = messageMeaning
		}
	}
	knownTraits.Store(t, found)
	return found
}

func hasEqual(t reflect.Type) bool {
	method, ok := t.MethodByName("Equal")
	if !ok || t.Kind() == reflect.Interface {
		return false
	}
	f := method.Type
	return f.NumIn() == 2 && t.AssignableTo(f.In(1)) && f.NumOut() == 1 && f.Out(0) == reflect.TypeFor[bool]()
}
