// Package convert sets a variable from a value of a similar type, without changing what it means.
package convert

import "reflect"

func isInteger(t reflect.Type) bool { return reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint() }
func isFloat(t reflect.Type) bool   { return reflect.Zero(t).CanFloat() }

// Possible reports whether [Set] can succeed for some value of the type from.
func Possible(from, to reflect.Type) bool {
	return from.AssignableTo(to) || from.Kind() == to.Kind() && from.ConvertibleTo(to) ||
		isInteger(from) && (isInteger(to) || isFloat(to)) || isFloat(from) && isFloat(to)
}

// Set sets dst to v, and reports whether it could. A number must be in the range of dst, but
// a float may be rounded.
func Set(dst, v reflect.Value) bool {
	if v.Kind() == reflect.Interface && !v.Type().AssignableTo(dst.Type()) {
		v = v.Elem()
	}
	if !v.IsValid() || !Possible(v.Type(), dst.Type()) {
		return false
	}
	converted := v.Convert(dst.Type())
	isNegative := func(v reflect.Value) bool { return v.CanInt() && v.Int() < 0 }
	if isInteger(dst.Type()) && (!converted.Convert(v.Type()).Equal(v) || isNegative(v) != isNegative(converted)) {
		return false
	}
	if v.CanFloat() && dst.CanFloat() && dst.OverflowFloat(v.Float()) {
		return false
	}
	dst.Set(converted)
	return true
}
