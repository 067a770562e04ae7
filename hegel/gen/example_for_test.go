package gen_test

import (
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleFor() {
	type item struct {
		Name  string
		Count uint8
	}
	type order struct {
		Items  []item
		Coupon *string
	}
	printSmallestFailure(func(t *hegel.T) {
		o := gen.For[order]().Draw(t)
		if o.Coupon != nil && len(o.Items) > 0 {
			t.Fatal("the coupon applies to an item")
		}
	})
	// Output:
	// o := order{Items: []item{{}}, Coupon: new("")}
}

func ExampleField() {
	type address struct{ Street, Zip string }
	type user struct {
		Age  int
		Home address
	}
	users := gen.For[user](
		gen.Field("Age", gen.Range(18, 120)),
		gen.Field("Home.Zip", gen.Regexp(`\d{5}`)),
	)
	printSmallestFailure(func(t *hegel.T) {
		u := users.Draw(t)
		if strings.HasPrefix(u.Home.Zip, "0") {
			t.Fatal("the code has a leading zero")
		}
	})
	// Output:
	// u := user{Age: 18, Home: address{Zip: "00000"}}
}

func ExampleZero() {
	type job struct {
		Priority int
		Done     chan struct{}
	}
	printSmallestFailure(func(t *hegel.T) {
		j := gen.For[job](gen.Zero("Done")).Draw(t)
		if j.Priority < 0 {
			t.Fatal("the priority is negative")
		}
	})
	// Output:
	// j := job{Priority: -1}
}

func ExampleType() {
	type point struct{ X, Y float64 }
	points := gen.For[point](gen.Type(gen.Float[float64]().Min(1).Max(1000)))
	printSmallestFailure(func(t *hegel.T) {
		p := points.Draw(t)
		if p.Y > 100 {
			t.Fatal("it is off the screen")
		}
	})
	// Output:
	// p := point{X: 1.0, Y: 101.0}
}

func ExampleImplementations() {
	values := gen.For[any](gen.Implementations[any]("", false, 0))
	printSmallestFailure(func(t *hegel.T) {
		v := values.Draw(t)
		if _, isString := v.(string); !isString {
			t.Fatal("it is not a string")
		}
	})
	// Output:
	// v := false
}
