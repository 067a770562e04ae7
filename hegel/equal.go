package hegel

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Equal stops the case like [T.Fatal], with a diff, unless got equals want under
// [cmp.Equal]. Unlike there, NaN equals NaN, big integers compare by value, and unexported
// fields are compared too.
func Equal[V any](t testing.TB, got, want V, options ...cmp.Option) {
	options = append(slices.Clip(options),
		cmp.Exporter(func(reflect.Type) bool { return true }),
		// A Comparer would clash with any of the user's for the same type.
		cmp.FilterPath(equalAnyway, cmp.Ignore()))
	if !cmp.Equal(got, want, options...) {
		t.Helper()
		t.Fatalf("not equal (-want +got):\n%v", diff{want, got, options})
	}
}

// A diff is worked out only if it is printed.
type diff struct {
	want, got any
	options   []cmp.Option
}

func (d diff) String() string {
	// go-cmp varies its spaces on purpose, which would make reports differ between builds.
	return strings.ReplaceAll(cmp.Diff(d.want, d.got, d.options...), "\u00a0", " ")
}

func equalAnyway(path cmp.Path) bool {
	a, b := path.Last().Values()
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	switch {
	case !a.IsValid() || !b.IsValid():
		return false
	case a.CanFloat():
		return math.IsNaN(a.Float()) && math.IsNaN(b.Float())
	case a.CanComplex():
		x, y := a.Complex(), b.Complex()
		return x != y && same(real(x), real(y)) && same(imag(x), imag(y))
	case a.Type() == reflect.TypeFor[*big.Int]() && a.CanInterface() && !a.IsNil() && !b.IsNil():
		return a.Interface().(*big.Int).Cmp(b.Interface().(*big.Int)) == 0
	default:
		return false
	}
}
