package equal

import (
	"reflect"
	"time"
)

// isPlain reports whether no part of a t can have an Equal method that is stricter than DeepEqual.
func isPlain(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t == reflect.TypeFor[time.Time]() {
		return true
	}
	seen[t] = true
	if hasEqual(t) {
		return false
	}
	switch t.Kind() {
	case reflect.Interface:
		return false
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return isPlain(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type, seen) {
				return false
			}
		}
	}
	return true
}

// A reference identifies a pointer, slice or map.
type reference struct {
	typ     reflect.Type
	address uintptr
	length  int
}

// holdsOnlyPlain is [isPlain] for a value, and so can look inside interfaces.
func holdsOnlyPlain(v reflect.Value, seen map[reference]bool) bool {
	if !v.IsValid() {
		return true
	}
	if traits := traitsOf(v.Type()); traits.plain || traits.hasEqual || traits.message || traits.meaning != nil {
		return traits.plain
	}
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		id := reference{typ: v.Type(), address: v.Pointer()}
		if kind == reflect.Slice {
			id.length = v.Len()
		}
		if seen[id] {
			return true
		}
		seen[id] = true
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return holdsOnlyPlain(v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			if !holdsOnlyPlain(v.Field(i), seen) {
				return false
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if !holdsOnlyPlain(entries.Value(), seen) {
				return false
			}
		}
	default:
		for i := range v.Len() {
			if !holdsOnlyPlain(v.Index(i), seen) {
				return false
			}
		}
	}
	return true
}
