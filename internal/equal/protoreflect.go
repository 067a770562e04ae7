package equal

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/purehegel/purehegel/internal/gosrc"
)

// This file calls package protoreflect by reflection, so as not to import it. Each method's
// name is a constant where it is looked up, or the linker would keep every method of every type.

// fields holds a message's populated fields by name, and its unknown fields by number.
// A message within it is left as a pointer, for go-cmp to follow.
type fields map[string]any

// These are parts of protoreflect's FieldDescriptor, and of its Value and MapKey.
type (
	fieldDescriptor interface {
		TextName() string
		IsList() bool
		IsMap() bool
	}
	protoValue interface{ Interface() any }
)

// messageMeaning returns the [fields] of a message. Reading them decodes any that are lazy.
func messageMeaning(pointer reflect.Value) any {
	message, all := pointer.MethodByName("ProtoReflect").Call(nil)[0], fields{}
	// Dynamic messages of all types have one Go type.
	if !gosrc.IsGeneratedMessage(pointer.Type().Elem()) {
		if descriptor := message.MethodByName("Descriptor").Call(nil)[0]; !descriptor.IsNil() {
			all["@type"] = descriptor.MethodByName("FullName").Call(nil)[0].String()
		}
	}
	callRange(message, func(key, value reflect.Value) {
		field := key.Interface().(fieldDescriptor)
		all[field.TextName()] = fieldMeaning(field, unwrap(value))
	})
	for number, data := range unknownFields(message.MethodByName("GetUnknown").Call(nil)[0].Bytes()) {
		all[fmt.Sprint(number)] = data
	}
	return all
}

func fieldMeaning(field fieldDescriptor, v reflect.Value) any {
	switch {
	case field.IsList():
		elements, get := make([]any, v.Interface().(interface{ Len() int }).Len()), v.MethodByName("Get")
		for i := range elements {
			elements[i] = singularMeaning(unwrap(get.Call([]reflect.Value{reflect.ValueOf(i)})[0]))
		}
		return elements
	case field.IsMap():
		entries := map[any]any{}
		callRange(v, func(key, value reflect.Value) { entries[unwrap(key).Interface()] = singularMeaning(unwrap(value)) })
		return entries
	}
	return singularMeaning(v)
}

func singularMeaning(v reflect.Value) any {
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		return []byte{}
	}
	if toMessage := v.MethodByName("Interface"); toMessage.IsValid() {
		return toMessage.Call(nil)[0].Interface()
	}
	return v.Interface()
}

// unwrap returns what a protoreflect.Value or MapKey holds.
func unwrap(v reflect.Value) reflect.Value {
	return reflect.ValueOf(v.Interface().(protoValue).Interface())
}

// callRange visits each pair that the Range method of a message or map yields.
func callRange(v reflect.Value, visit func(key, value reflect.Value)) {
	method := v.MethodByName("Range")
	method.Call([]reflect.Value{reflect.MakeFunc(method.Type().In(0), func(pair []reflect.Value) []reflect.Value {
		visit(pair[0], pair[1])
		return []reflect.Value{reflect.ValueOf(true)}
	})})
}

// unknownFields groups encoded fields by number, because their order matters only within
// one number. Whatever cannot be parsed goes under 0, which no field has.
func unknownFields(data []byte) map[uint64][]byte {
	if len(data) == 0 {
		return nil
	}
	byNumber := map[uint64][]byte{}
	for len(data) > 0 {
		number, size, ok := nextField(data)
		if !ok {
			number, size = 0, len(data)
		}
		byNumber[number], data = append(byNumber[number], data[:size]...), data[size:]
	}
	return byNumber
}

// The wire types of protobuf's encoding.
const (
	wireVarint = iota
	wireFixed64
	wireBytes
	wireStartGroup
	wireEndGroup
	wireFixed32
)

// nextField returns the number and the size of the field at the start of data.
func nextField(data []byte) (number uint64, size int, ok bool) {
	ok = true
	varint := func() uint64 {
		value, n := binary.Uvarint(data[size:])
		size, ok = size+max(n, 0), ok && n > 0
		return value
	}
	for openGroups := 0; ; {
		isFirst := size == 0
		tag, payload := varint(), uint64(0)
		if isFirst {
			number = tag >> 3
		}
		switch tag & 7 {
		case wireVarint:
			varint()
		case wireFixed64:
			payload = 8
		case wireBytes:
			payload = varint()
		case wireStartGroup:
			openGroups++
		case wireEndGroup:
			openGroups--
		case wireFixed32:
			payload = 4
		default:
			ok = false
		}
		if !ok || openGroups < 0 || payload > uint64(len(data)-size) {
			return 0, 0, false
		}
		size += int(payload)
		if openGroups == 0 {
			return number, size, true
		}
	}
}
