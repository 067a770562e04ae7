package equal

import (
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"
)

// needsPairing reports whether the last pair on path is of maps that go-cmp cannot
// compare, because one has a key that holds a NaN and so cannot be looked up.
func (c *comparison) needsPairing(path cmp.Path) bool {
	if t := path.Last().Type(); t.Kind() != reflect.Map || !mayHoldNaN(t.Key()) {
		return false
	}
	a, b := path.Last().Values()
	return a.IsValid() && b.IsValid() && (hasNaNKey(a) || hasNaNKey(b)) && !c.userDecides(a, b)
}

func mayHoldNaN(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128, reflect.Interface, reflect.Array, reflect.Struct:
		return true
	}
	return false
}

func holdsNaN(key reflect.Value) bool { return !key.Equal(key) }

func hasNaNKey(m reflect.Value) bool {
	key := reflect.New(m.Type().Key()).Elem()
	for entries := m.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		if holdsNaN(key) {
			return true
		}
	}
	return false
}

type entry struct{ key, value any }

// splitMap returns a copy of m without the entries whose keys hold a NaN, and those entries.
func splitMap(m reflect.Value) (ordinary any, withNaN []entry) {
	rest := reflect.MakeMap(m.Type())
	for key, value := range m.Seq2() {
		if holdsNaN(key) {
			withNaN = append(withNaN, entry{key.Interface(), value.Interface()})
		} else {
			rest.SetMapIndex(key, value)
		}
	}
	return rest.Interface(), withNaN
}

// equalMaps compares maps that [comparison.needsPairing] has accepted.
func (c *comparison) equalMaps(x, y any) bool {
	a, b := reflect.ValueOf(x), reflect.ValueOf(y)
	// The comparisons below start afresh, so go-cmp cannot see a cycle through these maps.
	pair := [2]uintptr{a.Pointer(), b.Pointer()}
	if slices.Contains(c.openMaps, pair) {
		return true
	}
	c.openMaps = append(c.openMaps, pair)
	defer func() { c.openMaps = c.openMaps[:len(c.openMaps)-1] }()
	ordinaryA, nanA := splitMap(a)
	ordinaryB, nanB := splitMap(b)
	return len(nanA) == len(nanB) && c.equal(ordinaryA, ordinaryB) &&
		canPair(len(nanA), func(i, j int) bool { return c.equal(nanA[i], nanB[j]) })
}

// canPair reports whether each of n items can be given its own partner among n others.
// Taking the first match is not enough, since an approximate comparer is not transitive.
func canPair(n int, matches func(item, partner int) bool) bool {
	const free = -1
	owners := slices.Repeat([]int{free}, n)
	tried := make([]bool, n)
	var place func(item int) bool
	place = func(item int) bool {
		for partner, owner := range owners {
			if owner == free && matches(item, partner) {
				owners[partner] = item
				return true
			}
		}
		for partner := range owners {
			if owners[partner] == free || tried[partner] || !matches(item, partner) {
				continue
			}
			tried[partner] = true
			if place(owners[partner]) {
				owners[partner] = item
				return true
			}
		}
		return false
	}
	for item := range n {
		clear(tried)
		if !place(item) {
			return false
		}
	}
	return true
}
