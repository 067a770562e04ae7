package gen_test

import (
	"fmt"
	"reflect"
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

// This reads the bounds of numbers from the tags that a validator uses.
func ExampleEachField() {
	type item struct {
		Name     string
		Quantity uint8 `validate:"min=1,max=99"`
		Cents    int64 `validate:"min=50,max=10000"`
	}
	items := gen.For[item](gen.EachField(func(field reflect.StructField) any {
		var lo, hi int
		if _, err := fmt.Sscanf(field.Tag.Get("validate"), "min=%d,max=%d", &lo, &hi); err != nil {
			return nil
		}
		return gen.Range(lo, hi)
	}))
	printSmallestFailure(func(t *hegel.T) {
		it := items.Draw(t)
		if it.Quantity > 9 {
			t.Fatal("the quantity does not fit in its column")
		}
	})
	// Output:
	// it := item{Quantity: 10, Cents: 50}
}

func ExampleZeroUnexported() {
	type page struct {
		Number int
		cached []byte
	}
	printSmallestFailure(func(t *hegel.T) {
		p := gen.For[page](gen.ZeroUnexported()).Draw(t)
		if p.Number < 0 && p.cached == nil {
			t.Fatal("it cannot be loaded")
		}
	})
	// Output:
	// p := page{Number: -1}
}
