package convert_test

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/purehegel/purehegel/internal/convert"
)

type name string

func TestSet(t *testing.T) {
	err := errors.New("boxed")
	for _, c := range []struct {
		from any
		// want is the result, or the zero value of the type if the value does not fit.
		want any
		fits bool
	}{
		{127, int8(127), true},
		{128, int8(0), false},
		{-1, uint64(0), false},
		{uint64(math.MaxUint64), int64(0), false},
		{uint8(200), int16(200), true},
		{3, 3.0, true},
		{3.0, 0, false},
		{0.1, float32(0.1), true},
		{math.Inf(1), float32(math.Inf(1)), true},
		{1e300, float32(0), false},
		{"a", name("a"), true},
		{65, "", false},
		{"a", []byte(nil), false},
		{err, err, true},
		{nil, 0, false},
	} {
		// The value is inside an interface, as that of a Generator[any] is.
		dst := reflect.New(reflect.TypeOf(c.want)).Elem()
		if fits := convert.Set(dst, reflect.ValueOf(&c.from).Elem()); fits != c.fits || !reflect.DeepEqual(dst.Interface(), c.want) {
			t.Errorf("%#v as a %T: got %#v and %v, want %#v and %v", c.from, c.want, dst, fits, c.want, c.fits)
		}
	}
}
