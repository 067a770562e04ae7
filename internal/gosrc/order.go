package gosrc

import (
	"cmp"
	"reflect"
	"strings"
	"time"
)

// This file puts the entries of a map in an order that is the same in every run.

type entry struct {
	key, value         reflect.Value
	keyNode, valueNode *node
}

// compareEntries orders by their text the entries whose keys have no order, such
// as pointers and NaNs.
func compareEntries(a, b entry) int {
	if order := compareKeys(a.key, b.key); order != 0 {
		return order
	}
	if order := compareNodes(a.keyNode, b.keyNode); order != 0 {
		return order
	}
	return compareNodes(a.valueNode, b.valueNode)
}

func compareNodes(a, b *node) int {
	if a.size != b.size {
		return cmp.Compare(a.size, b.size)
	}
	return strings.Compare(a.line(), b.line())
}

// compareKeys orders two values of one type, without regard to addresses.
func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Type() == reflect.TypeFor[time.Time]():
		return readTime(a).Compare(readTime(b))
	}
	switch a.Kind() {
	case reflect.String:
		return strings.Compare(a.String(), b.String())
	case reflect.Array:
		return compareParts(a, b, a.Len(), reflect.Value.Index)
	case reflect.Struct:
		return compareParts(a, b, a.NumField(), reflect.Value.Field)
	case reflect.Interface:
		return compareDynamic(a.Elem(), b.Elem())
	case reflect.Bool:
		return compareBools(a.Bool(), b.Bool())
	}
	return 0
}

func compareParts(a, b reflect.Value, count int, part func(reflect.Value, int) reflect.Value) int {
	for i := range count {
		if order := compareKeys(part(a, i), part(b, i)); order != 0 {
			return order
		}
	}
	return 0
}

func compareDynamic(a, b reflect.Value) int {
	switch {
	case !a.IsValid() || !b.IsValid():
		return compareBools(a.IsValid(), b.IsValid())
	case a.Type() != b.Type():
		return strings.Compare(a.Type().String(), b.Type().String())
	}
	return compareKeys(a, b)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
