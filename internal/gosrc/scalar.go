package gosrc

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

func (s *snapshot) scalar(v reflect.Value, at slot) *node {
	t := v.Type()
	switch {
	case v.CanInt():
		return s.constant(text(strconv.FormatInt(v.Int(), 10)), t, reflect.TypeFor[int](), at)
	case v.CanUint():
		return s.constant(text(strconv.FormatUint(v.Uint(), 10)), t, nil, at)
	case v.CanFloat():
		return s.float(v.Float(), t, at)
	case v.CanComplex():
		return s.complex(v.Complex(), t, at)
	case v.Kind() == reflect.Bool:
		return s.constant(text(strconv.FormatBool(v.Bool())), t, reflect.TypeFor[bool](), at)
	}
	return s.constant(quoted(v.String()), t, reflect.TypeFor[string](), at)
}

// constant gives the type t to an untyped expression whose default type is natural.
func (s *snapshot) constant(n *node, t, natural reflect.Type, at slot) *node {
	if at.typed || t == natural {
		return n
	}
	return s.convert(n, t)
}

func (s *snapshot) float(f float64, t reflect.Type, at slot) *node {
	at.typed = at.typed && isConstant(f)
	return s.constant(text(s.floatSource(f, t.Bits())), t, reflect.TypeFor[float64](), at)
}

func (s *snapshot) complex(c complex128, t reflect.Type, at slot) *node {
	bits := t.Bits() / 2
	if !isConstant(real(c)) || !isConstant(imag(c)) {
		// The other part passes through float64, and must not be rounded twice.
		at.typed, bits = false, 64
	}
	n := textf("complex(%s, %s)", s.floatSource(real(c), bits), s.floatSource(imag(c), bits))
	return s.constant(n, t, reflect.TypeFor[complex128](), at)
}

func isConstant(f float64) bool {
	return !math.IsNaN(f) && !math.IsInf(f, 0) && (f != 0 || !math.Signbit(f))
}

// isUsualNaN reports whether f is printed as math.NaN(), which differs from the
// processor's quiet NaN in the last bit.
func isUsualNaN(f float64) bool {
	const quietNaN = 0x7ff8000000000000
	return math.Float64bits(f)&^1 == quietNaN
}

// floatSource returns a constant if it can, and otherwise a float64.
func (s *snapshot) floatSource(f float64, bits int) string {
	switch {
	case isConstant(f):
		return decimal(f, bits)
	case f == 0:
		return s.std("math", "Copysign") + "(0, -1)"
	case math.IsInf(f, 0):
		return fmt.Sprintf("%s(%g)", s.std("math", "Inf"), math.Copysign(1, f))
	case isUsualNaN(f):
		return s.std("math", "NaN") + "()"
	}
	return fmt.Sprintf("%s(%#x /* NaN */)", s.std("math", "Float64frombits"), math.Float64bits(f))
}

func decimal(f float64, bits int) string {
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		format = 'e'
	}
	digits := strconv.FormatFloat(f, format, -1, bits)
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	return digits
}
