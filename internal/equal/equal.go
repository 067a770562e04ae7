// Package equal compares values by what they mean. It is go-cmp with options for the
// values whose representation holds more than their meaning.
//
// go-cmp panics if two comparers or transformers apply to one value, but lets Ignore
// override them. So a pair that is plainly equal is ignored, and our own comparer and
// transformer stand aside for the user's.
package equal

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// Values reports whether a and b are equal under the user's options and ours.
func Values(a, b any, options []cmp.Option) bool {
	// DeepEqual is far quicker than go-cmp, and visits each pointer of a graph only once.
	if len(options) == 0 && holdsOnlyPlain(reflect.ValueOf(a), map[reference]bool{}) && reflect.DeepEqual(a, b) {
		return true
	}
	return newComparison(options).equal(a, b)
}

// A comparison is the state of one call of [Values] or [Diff.String].
type comparison struct {
	users, all []cmp.Option
	openMaps   [][2]uintptr // the pairs of maps that equalMaps is comparing
}

// No package variable may hold an option. It would link go-cmp into binaries that never compare,
// and with it every method of every type, which makes each rebuild a fifth slower.
func exportAll() cmp.Option { return cmp.Exporter(func(reflect.Type) bool { return true }) }

func newComparison(users []cmp.Option) *comparison {
	c := &comparison{users: users}
	c.all = slices.Concat(users, []cmp.Option{
		exportAll(),
		cmp.FilterPath(isPlainlyEqual, cmp.Ignore()),
		cmp.FilterPath(c.needsMeaning, cmp.Transformer("value", meaningOf)),
		cmp.FilterPath(c.needsPairing, cmp.Comparer(c.equalMaps)),
	})
	return c
}

func (c *comparison) equal(a, b any) bool { return cmp.Equal(a, b, c.all...) }

// isPlainlyEqual reports whether the last pair on path is equal, though go-cmp might
// deny it or take very long to find out.
func isPlainlyEqual(path cmp.Path) bool {
	a, b := path.Last().Values()
	if !a.IsValid() || !b.IsValid() {
		return false
	}
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.IsNaN(a.Float()) && math.IsNaN(b.Float())
	case reflect.Complex64, reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		return x != y && sameFloat(real(x), real(y)) && sameFloat(imag(x), imag(y))
	case reflect.Pointer:
		return !a.IsNil() && !b.IsNil() && (a.Pointer() == b.Pointer() || areSameBigInt(a, b))
	}
	return isSameInMessage(path, a, b)
}

// areSameBigInt spares the commonest of the standard types the cost of a transformer.
func areSameBigInt(a, b reflect.Value) bool {
	return a.Type() == reflect.TypeFor[*big.Int]() && a.Interface().(*big.Int).Cmp(b.Interface().(*big.Int)) == 0
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// needsMeaning reports whether the last pair on path is to be compared through [meaningOf].
func (c *comparison) needsMeaning(path cmp.Path) bool {
	t := path.Last().Type()
	if t.Kind() != reflect.Struct {
		return false
	}
	traits := traitsOf(t)
	if traits.meaning == nil {
		return false
	}
	a, b := path.Last().Values()
	if !a.IsValid() || !b.IsValid() || traits.openMessage && !hasExtensions(a) && !hasExtensions(b) {
		return false
	}
	return !c.userDecides(a, b)
}

func meaningOf(value any) any {
	v := reflect.ValueOf(value)
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return traitsOf(v.Type()).meaning(pointer)
}

// userDecides reports whether the user has said how to compare a and b: by an Equal
// method, by a comparer or transformer, or by ignoring all their fields. It does not
// see an option that is filtered by the path to them.
func (c *comparison) userDecides(a, b reflect.Value) bool {
	if traitsOf(a.Type()).hasEqual {
		return true
	}
	if len(c.users) == 0 {
		return false
	}
	if _, ambiguous := c.differAtDepth(a, b, 0); ambiguous || a.Kind() != reflect.Struct {
		return ambiguous
	}
	differ, ambiguous := c.differAtDepth(a, b, 1)
	return !differ && !ambiguous
}

// differAtDepth compares a and b under the user's options and a comparer by which all
// their parts at a depth differ. Options are opaque, so go-cmp's panic is the only sign
// that one of the user's applies there too.
func (c *comparison) differAtDepth(a, b reflect.Value, depth int) (differ, ambiguous bool) {
	defer func() {
		// Any other panic comes from a filter of the user's that expects a longer path.
		if p := recover(); p != nil {
			differ, ambiguous = true, strings.HasPrefix(fmt.Sprint(p), "ambiguous")
		}
	}()
	alwaysDiffer := cmp.Comparer(func(_, _ any) bool { return false })
	atDepth := cmp.FilterPath(func(path cmp.Path) bool { return len(path) == depth+1 }, alwaysDiffer)
	return !cmp.Equal(a.Interface(), b.Interface(), cmp.Options(c.users), exportAll(), atDepth), false
}
