package draw

import (
	"math"
	"reflect"

	"github.com/purehegel/purehegel/internal/convert"
)

// assign sets dst to value if Go would allow that, and reports whether it did. A value of a
// constant's default type, such as an int, is treated as an untyped constant.
func assign(dst reflect.Value, value any) bool {
	src := reflect.ValueOf(value)
	switch value.(type) {
	case nil:
		kind := dst.Kind()
		return kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice ||
			kind == reflect.Map || kind == reflect.Func || kind == reflect.Chan
	case bool, string:
		if dst.Kind() == src.Kind() {
			src = src.Convert(dst.Type())
		}
	case int, rune, float64, complex128:
		if dst.Kind() != reflect.Interface {
			return convert.Set(dst, constantFor(dst, src))
		}
	}
	if !src.Type().AssignableTo(dst.Type()) {
		return false
	}
	dst.Set(src)
	return true
}

// constantFor returns a number as the kind that dst has, if Go would convert it as a constant but
// [convert.Set] would not. Otherwise it returns the number as it is.
func constantFor(dst, number reflect.Value) reflect.Value {
	switch {
	case dst.CanComplex() && number.CanComplex():
		return number.Convert(dst.Type())
	case dst.CanComplex():
		return reflect.ValueOf(complex(number.Convert(reflect.TypeFor[float64]()).Float(), 0)).Convert(dst.Type())
	case number.CanFloat() && !dst.CanFloat() && number.Float() == math.Trunc(number.Float()):
		if f := number.Float(); -1<<63 <= f && f < 0 {
			return reflect.ValueOf(int64(f))
		} else if 0 <= f && f < 1<<64 {
			return reflect.ValueOf(uint64(f))
		}
	}
	return number
}
