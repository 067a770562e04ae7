package draw

import (
	"math"
	"reflect"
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
		if number, ok := convertNumber(src, dst); ok {
			src = number
		}
	}
	if !src.Type().AssignableTo(dst.Type()) {
		return false
	}
	dst.Set(src)
	return true
}

func convertNumber(src, dst reflect.Value) (reflect.Value, bool) {
	switch {
	case dst.CanComplex():
		if !src.CanComplex() {
			src = reflect.ValueOf(complex(src.Convert(reflect.TypeFor[float64]()).Float(), 0))
		}
		return src.Convert(dst.Type()), true
	case src.CanComplex():
		return src, false
	case dst.CanFloat():
		return src.Convert(dst.Type()), !src.CanFloat() || !dst.OverflowFloat(src.Float())
	case !dst.CanInt() && !dst.CanUint():
		return src, false
	case src.CanFloat():
		f := src.Float()
		if f != math.Trunc(f) || f < -1<<63 || f >= 1<<64 {
			return src, false
		}
		if f >= 1<<63 {
			return src.Convert(dst.Type()), dst.CanUint() && !dst.OverflowUint(uint64(f))
		}
		src = reflect.ValueOf(int64(f))
	}
	n := src.Int()
	return src.Convert(dst.Type()), dst.CanInt() && !dst.OverflowInt(n) || dst.CanUint() && n >= 0 && !dst.OverflowUint(uint64(n))
}
