package gen_test

import (
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

type account struct {
	Name   string
	secret string
}

type (
	shape   interface{ isShape() }
	circle  struct{ Radius uint8 }
	square  struct{ Side uint8 }
	frame   struct{ Inside shape }
	group   []shape
	drawing struct{ Shapes []shape }
)

func (circle) isShape()  {}
func (*square) isShape() {}
func (frame) isShape()   {}
func (group) isShape()   {}

// These types supply their own generators. Those of the last two are wrong.
type (
	even      int
	handle    struct{ id int }
	selfish   struct{ N int }
	forgetful struct{}
)

var evenGenerators atomic.Int32

func (even) Generator() gen.Generator[even] {
	evenGenerators.Add(1)
	return gen.Map(gen.Range(1, 50), func(n int) even { return even(2 * n) })
}

func (*handle) Generator() gen.Generator[*handle] {
	return gen.Map(gen.Range(1, 9), func(id int) *handle { return &handle{id} })
}

func (selfish) Generator() gen.Generator[selfish]     { return gen.For[selfish]() }
func (forgetful) Generator() gen.Generator[forgetful] { return nil }

func TestForFillsEveryField(t *testing.T) {
	values := sample(t, gen.For[record](), 100)
	for i, field := range slices.Collect(reflect.TypeFor[record]().Fields()) {
		seen := map[string]bool{}
		for _, v := range values {
			seen[describe(reflect.ValueOf(v).Field(i).Interface())] = true
		}
		if len(seen) < 2 {
			t.Errorf("%s is always %v", field.Name, seen)
		}
	}
}

func (n tree) size() int {
	size := 1
	if n.Left != nil {
		size += n.Left.size()
	}
	for _, child := range n.Children {
		size += child.size()
	}
	return size
}

func TestForGrowsRecursiveTypesAndEndsThem(t *testing.T) {
	expectAll(t, gen.For[tree](), edges[tree]{
		"a pointer's pointer": func(v tree) bool { return v.Left != nil && v.Left.Left != nil },
		"grandchildren":       func(v tree) bool { return v.depth() > 1 },
	})
	type index map[bool]index
	expectAll(t, gen.For[index](), edges[index]{"a map's map": func(v index) bool { return len(v[true][true]) > 0 }})
	for _, v := range sample(t, gen.For[tree](), scaled(400)) {
		if v.size() > 500 {
			t.Fatalf("a tree has %d nodes", v.size())
		}
	}
}

func TestForOverridesOnlyWhatItIsTold(t *testing.T) {
	type address struct{ Zip, Floor int }
	type contact struct{ Phone label }
	type person struct {
		contact
		Home    *address
		Work    address
		Past    map[bool][]address
		Any     any
		Account account
		_       chan int
	}
	g := gen.For[person](
		gen.Field("Home.Zip", gen.Just(1)), gen.Field("Past.Floor", gen.Just(2)), gen.Field("Any", gen.Just(3)),
		gen.Field("contact.Phone", gen.Just("555")), gen.Zero("Account.secret"), gen.Type(gen.Just("text")),
	)
	values := sample(t, g, 100)
	for _, v := range values {
		if v.Home != nil && v.Home.Zip != 1 || v.Any != 3 || v.Phone != "555" || v.Account != (account{Name: "text", secret: ""}) ||
			!all(v.Past[true], func(a address) bool { return a.Floor == 2 }) {
			t.Fatalf("got %+v", v)
		}
	}
	if !slices.ContainsFunc(values, func(v person) bool { return v.Work.Zip > 2 && v.Work.Floor > 2 }) {
		t.Error("the overrides reached another field of the same type")
	}
}

func TestForKeepsAFieldOverrideOutOfAnotherRecursiveField(t *testing.T) {
	type list struct {
		N    int
		Next *list
	}
	type pair struct{ A, B list }
	expectAll(t, gen.For[pair](gen.Field("A.N", gen.Just(7))), edges[pair]{
		"the override deep in A": func(v pair) bool { return v.A.Next != nil && v.A.Next.N == 7 },
		"none deep in B":         func(v pair) bool { return v.B.Next != nil && v.B.Next.N != 7 },
	})
}

func TestForOverridesTheBytesOfASlice(t *testing.T) {
	expectAll(t, gen.For[[]byte](gen.Type(gen.Just[byte]('x'))), edges[[]byte]{"xxx": func(v []byte) bool { return string(v) == "xxx" }})
}

func TestForUsesEachImplementation(t *testing.T) {
	is := func(text string) func(shape) bool { return func(v shape) bool { return describe(v) == text } }
	g := gen.For[shape](gen.Implementations[shape](group{}, circle{}, &square{}, frame{}, nil), gen.Type(gen.Just[uint8](1)))
	expectAll(t, g, edges[shape]{
		"nil": is("nil"), "a value": is("circle{uint8(0x1)}"), "a pointer": is("&square{uint8(0x1)}"),
		"one in another": is("frame{circle{uint8(0x1)}}"), "a slice": is("group{nil}"),
	})
	simplestIs(g, nil)(t)
}

func TestForLeavesOutKeysThatCannotBeHashed(t *testing.T) {
	for _, v := range sample(t, gen.For[map[shape]bool](gen.Implementations[shape](group{}, circle{})), 100) {
		for key := range v {
			if _, ok := key.(circle); !ok {
				t.Fatalf("got the key %v", key)
			}
		}
	}
}

func TestForUsesATypesOwnGenerator(t *testing.T) {
	type embeds struct {
		even // Its Generator method is promoted, but makes an even and not an embeds.
	}
	type holder struct {
		N      []even
		Handle *handle
	}
	for _, v := range sample(t, gen.For[holder](), 100) {
		if !all(v.N, func(n even) bool { return n > 0 && n%2 == 0 }) || v.Handle == nil || v.Handle.id == 0 {
			t.Fatalf("got %+v", v)
		}
	}
	if got := sample(t, gen.For[embeds](gen.Zero("even")), 1); got[0].even != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestForWorksOutAPlanOnce(t *testing.T) {
	type holder struct{ N, M even }
	property := func(t *hegel.T) {
		m := gen.Int[even]().Draw(t)
		if v := gen.For[holder](gen.Field("M", gen.Just(m))).Draw(t); v.M != m {
			t.Fatalf("got the override %d of an earlier call", v.M)
		}
	}
	before := evenGenerators.Load()
	hegel.Test(t, property, hegel.Seed(1))
	if plans := evenGenerators.Load() - before; plans > 1 {
		t.Errorf("made %d plans", plans)
	}
}
