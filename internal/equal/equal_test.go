package equal

import (
	"bytes"
	"container/list"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var nan = math.NaN()

type (
	hidden[T any] struct{ value T }
	amount        big.Int
	instant       time.Time
	// An identity is equal only to itself.
	identity struct{ _ int }
	// Any two of lenient are equal.
	lenient map[float64]int
)

func (a *identity) Equal(b *identity) bool { return a == b }

func (lenient) Equal(lenient) bool { return true }

type pair struct {
	a, b    any
	equal   bool
	options []cmp.Option
}

func check(t *testing.T, pairs map[string]pair) {
	t.Helper()
	for name, p := range pairs {
		for _, wrap := range []func(any) any{
			func(v any) any { return v },
			func(v any) any { return []*hidden[any]{{v}} },
		} {
			a, b := wrap(p.a), wrap(p.b)
			diff := Diff{a, b, p.options}.String()
			if Values(a, b, p.options) != p.equal || Values(b, a, p.options) != p.equal || (diff == "") != p.equal {
				t.Errorf("%s: want equal to be %t, with the diff:\n%s", name, p.equal, diff)
			}
		}
	}
}

func with(options ...cmp.Option) []cmp.Option { return options }

func TestBigNumbers(t *testing.T) {
	zero, one := new(big.Int).Sub(big.NewInt(5), big.NewInt(5)), big.NewRat(1, 1)
	tenth := func(precision uint) *big.Float {
		f, _ := new(big.Float).SetPrec(precision).SetString("0.1")
		return f
	}
	half, preciseHalf := big.NewFloat(0.5), big.NewFloat(0.5).SetPrec(200)
	check(t, map[string]pair{
		"Int":                 {zero, new(big.Int), true, nil},
		"Int value":           {hidden[big.Int]{*zero}, hidden[big.Int]{}, true, nil},
		"Int in a map":        {map[int]big.Int{1: *zero}, map[int]big.Int{1: {}}, true, nil},
		"Int, missing":        {[]big.Int{*zero}, []big.Int{}, false, nil},
		"Int, differs":        {big.NewInt(1), big.NewInt(-1), false, nil},
		"Int and nil":         {zero, (*big.Int)(nil), false, nil},
		"defined as Int":      {(*amount)(zero), new(amount), true, nil},
		"Rat":                 {new(big.Rat).Sub(one, one), new(big.Rat), true, nil},
		"Rat, whole":          {new(big.Rat).SetInt64(2), big.NewRat(4, 2), true, nil},
		"Rat, differs":        {big.NewRat(1, 3), big.NewRat(1, 2), false, nil},
		"Float":               {half, preciseHalf, true, nil},
		"Float, zeros":        {big.NewFloat(math.Copysign(0, -1)), new(big.Float), true, nil},
		"Float, infinities":   {big.NewFloat(math.Inf(1)), big.NewFloat(math.Inf(-1)), false, nil},
		"Float, rounded":      {tenth(100), tenth(200), false, nil},
		"stricter comparer":   {half, preciseHalf, false, with(cmp.Comparer(func(a, b *big.Float) bool { return a.Prec() == b.Prec() }))},
		"comparer for values": {big.NewInt(1), big.NewInt(2), true, with(cmp.Comparer(func(a, b big.Int) bool { return a.Sign() == b.Sign() }))},
		"ignored fields":      {big.NewInt(1), big.NewInt(2), true, with(cmpopts.IgnoreUnexported(big.Int{}))},
		"unrelated option":    {big.NewRat(2, 1), new(big.Rat).SetInt64(2), true, with(cmpopts.EquateEmpty())},
	})
	if diff := (Diff{Want: big.NewRat(1, 3), Got: big.NewRat(1, 2)}).String(); !strings.Contains(diff, `"1/3"`) {
		t.Errorf("the diff does not show the number:\n%s", diff)
	}
}

func TestMapsWithNaNKeys(t *testing.T) {
	type key struct {
		X float64
		N int
	}
	type table = map[float64]float64
	cyclic := func(n int) any {
		m := map[float64]any{1: n}
		m[nan] = &hidden[any]{m}
		return m
	}
	check(t, map[string]pair{
		"paired":             {table{nan: 1, nan: 2, 0: nan}, table{nan: 2, nan: 1, 0: nan}, true, nil},
		"counts differ":      {table{nan: 1, nan: 1, nan: 2}, table{nan: 1, nan: 2, nan: 2}, false, nil},
		"other key differs":  {table{nan: 1, 1: 1}, table{nan: 1, 2: 1}, false, nil},
		"nil":                {table{nan: 1}, table(nil), false, nil},
		"struct keys":        {map[key]int{{nan, 1}: 0}, map[key]int{{nan, 1}: 0}, true, nil},
		"struct keys differ": {map[key]int{{nan, 1}: 0}, map[key]int{{nan, 2}: 0}, false, nil},
		"key types differ":   {map[any]int{nan: 0, nil: 0}, map[any]int{float32(nan): 0, nil: 0}, false, nil},
		"cycle":              {cyclic(1), cyclic(1), true, nil},
		"cycle, differs":     {cyclic(1), cyclic(2), false, nil},
		"Equal method":       {lenient{nan: 1}, lenient{}, true, nil},
		"approximate":        {table{nan: 1, nan: 2, nan: 3}, table{nan: 2, nan: 3, nan: 4}, true, with(cmpopts.EquateApprox(0, 1))},
		"comparer":           {table{nan: 1}, table{nan: 2}, true, with(cmp.Comparer(func(a, b table) bool { return len(a) == len(b) }))},
	})
	if diff := (Diff{Want: table{nan: 17}, Got: table{nan: 42}}).String(); !strings.Contains(diff, "17") || !strings.Contains(diff, "42") {
		t.Errorf("the diff does not show the entries:\n%s", diff)
	}
}

func TestInternalStateIsLeftOut(t *testing.T) {
	read := bytes.NewBufferString("ab")
	read.Next(1)
	var grown strings.Builder
	grown.Grow(1)
	syncMap := func(value int) *sync.Map {
		var m sync.Map
		m.Store("key", value)
		return &m
	}
	pointer := func(value int) *atomic.Pointer[int] {
		var p atomic.Pointer[int]
		p.Store(&value)
		return &p
	}
	listOf := func(value int) *list.List {
		l := list.New()
		l.PushBack(0)
		l.PushBack(value)
		return l
	}
	now, shared := time.Now(), &hidden[func()]{func() {}}
	check(t, map[string]pair{
		"Buffer":            {read, bytes.NewBufferString("b"), true, nil},
		"Buffer, differs":   {read, bytes.NewBufferString("ab"), false, nil},
		"Builder":           {&grown, new(strings.Builder), true, nil},
		"Map":               {syncMap(1), syncMap(1), true, nil},
		"Map, differs":      {syncMap(1), syncMap(2), false, nil},
		"Pointer":           {pointer(1), pointer(1), true, nil},
		"Pointer, differs":  {pointer(1), pointer(2), false, nil},
		"Pool":              {&sync.Pool{New: func() any { return 1 }}, new(sync.Pool), true, nil},
		"List":              {list.New(), new(list.List), true, nil},
		"List, differs":     {listOf(1), listOf(2), false, nil},
		"defined as Time":   {instant(now), instant(now.UTC()), true, nil},
		"same pointer":      {shared, shared, true, nil},
		"same type":         {reflect.TypeFor[int](), reflect.TypeFor[int](), true, nil},
		"types differ":      {reflect.TypeFor[int](), reflect.TypeFor[uint](), false, nil},
		"strict method":     {[]*identity{{}}, []*identity{{}}, false, nil},
		"field named state": {struct{ state int }{1}, struct{ state int }{2}, false, nil},
	})
}

func TestEqualDenseGraphsAreQuick(t *testing.T) {
	type node struct{ edges any }
	clique := func() []*node {
		nodes := make([]*node, 30)
		for i := range nodes {
			nodes[i] = &node{nodes}
		}
		return nodes
	}
	if !Values(clique(), clique(), nil) {
		t.Error("two equal graphs differ")
	}
}

func TestUnknownFieldsAreGroupedByNumber(t *testing.T) {
	const varint, fixed32, text, group, truncated = "\x08\x96\x01", "\x15abcd", "\x0a\x02hi", "\x1b\x09abcdefgh\x1c", "\x0a\x7f"
	got := unknownFields([]byte(varint + fixed32 + group + text + truncated))
	want := map[uint64][]byte{0: []byte(truncated), 1: []byte(varint + text), 2: []byte(fixed32), 3: []byte(group)}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
