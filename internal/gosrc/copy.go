package gosrc

import (
	"math"
	"reflect"
	"strings"
)

// Copy returns the value that the source of Of(v, pkgPath) evaluates to. It shares
// nothing with v, except for the package variables that the source names, such as
// io.EOF. If that source is not exact, Copy returns v itself.
func Copy(v any, pkgPath string) any {
	// An exact value has no cycles, and sharing cannot make its copy much larger.
	if v == nil || !Of(v, pkgPath).Exact() {
		return v
	}
	s := &snapshot{scope: scope{pkgPath: pkgPath}}
	return newCopy(s, reflect.ValueOf(v)).Interface()
}

func newCopy(s *snapshot, v reflect.Value) reflect.Value {
	to := reflect.New(v.Type()).Elem()
	copyInto(s, to, v)
	return to
}

// copyInto sets the zero variable to from v, which may come from an unexported field.
func copyInto(s *snapshot, to, v reflect.Value) {
	if isZero(v) {
		return
	}
	t := v.Type()
	if e := s.constructor(v); e.evaluate != nil {
		to.Set(reflect.ValueOf(e.evaluate()).Convert(t))
		return
	}
	switch v.Kind() {
	case reflect.Interface:
		to.Set(newCopy(s, v.Elem()))
	case reflect.Pointer:
		to.Set(newCopy(s, v.Elem()).Addr())
	case reflect.Slice:
		to.Set(reflect.MakeSlice(t, v.Len(), v.Len()))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			copyInto(s, to.Index(i), v.Index(i))
		}
	case reflect.Map:
		to.Set(reflect.MakeMapWithSize(t, v.Len()))
		for key, value := range v.Seq2() {
			to.SetMapIndex(newCopy(s, key), newCopy(s, value))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := t.Field(i); field.Name != "_" && !isBookkeeping(t, field) {
				// NewAt makes an unexported field settable.
				copyInto(s, reflect.NewAt(field.Type, to.Field(i).Addr().UnsafePointer()).Elem(), v.Field(i))
			}
		}
	default:
		copyScalar(to, v)
	}
}

func copyScalar(to, v reflect.Value) {
	switch {
	case v.CanInt():
		to.SetInt(v.Int())
	case v.CanUint():
		to.SetUint(v.Uint())
	case v.CanFloat():
		to.SetFloat(copyFloat(v.Float()))
	case v.CanComplex():
		to.SetComplex(complex(copyFloat(real(v.Complex())), copyFloat(imag(v.Complex()))))
	case v.Kind() == reflect.Bool:
		to.SetBool(v.Bool())
	default:
		to.SetString(strings.Clone(v.String()))
	}
}

func copyFloat(f float64) float64 {
	if isUsualNaN(f) {
		return math.NaN()
	}
	return f
}
