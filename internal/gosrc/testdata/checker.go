// The checker compares the samples with their printed source. The test adds the
// files that declare both.
package main

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"
)

func main() {
	equal := 0
	for i, want := range samples() {
		if same(reflect.ValueOf(printed[i]()), reflect.ValueOf(want)) {
			equal++
		} else {
			fmt.Printf("sample %d differs: %#v\n", i, want)
		}
	}
	fmt.Println(equal, "equal")
}

// same is deep equality in which NaN equals NaN, -0 differs from 0, and times and
// big numbers go by their meaning.
func same(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	if a.CanInterface() {
		switch x := a.Interface().(type) {
		case hidden:
			return same(reflect.ValueOf(x.value), reflect.ValueOf(b.Interface().(hidden).value))
		case instant:
			return same(reflect.ValueOf(time.Time(x)), reflect.ValueOf(time.Time(b.Interface().(instant))))
		case time.Time:
			y := b.Interface().(time.Time)
			return x.Equal(y) && x.String() == y.String() && x.Location().String() == y.Location().String()
		case big.Int:
			y := b.Interface().(big.Int)
			return x.Cmp(&y) == 0
		}
	}
	return sameParts(a, b)
}

func sameParts(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		x, y := a.Float(), b.Float()
		return math.Signbit(x) == math.Signbit(y) && (x == y || math.IsNaN(x) && math.IsNaN(y))
	case reflect.Complex64, reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		return same(reflect.ValueOf([]float64{real(x), imag(x)}), reflect.ValueOf([]float64{real(y), imag(y)}))
	case reflect.Pointer, reflect.Interface:
		return same(a.Elem(), b.Elem())
	case reflect.Slice, reflect.Array, reflect.Struct:
		return (a.Kind() != reflect.Slice || a.IsNil() == b.IsNil()) && slices.EqualFunc(parts(a), parts(b), same)
	case reflect.Map:
		return a.IsNil() == b.IsNil() && a.Len() == b.Len() && hasEntries(a, b) && hasEntries(b, a)
	case reflect.Func:
		return a.IsNil() && b.IsNil()
	}
	return a.Equal(b)
}

func parts(v reflect.Value) (parts []reflect.Value) {
	if v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			parts = append(parts, field)
		}
		return parts
	}
	for _, element := range v.Seq2() {
		parts = append(parts, element)
	}
	return parts
}

// hasEntries searches, because a NaN key cannot be looked up.
func hasEntries(m, of reflect.Value) bool {
	for wantKey, want := range of.Seq2() {
		found := false
		for key, value := range m.Seq2() {
			found = found || same(key, wantKey) && same(value, want)
		}
		if !found {
			return false
		}
	}
	return true
}
