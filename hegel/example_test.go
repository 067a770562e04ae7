package hegel_test

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A property is the body of a test that draws its input.
func ExampleTest() {
	_ = func(t *testing.T) { // func TestEscape(t *testing.T)
		hegel.Test(t, func(t *hegel.T) {
			text := gen.String().Draw(t)
			back, err := url.QueryUnescape(url.QueryEscape(text))
			if err != nil || back != text {
				t.Fatalf("got %q, %v", back, err)
			}
		}, hegel.Cases(500))
	}
}

// Outside a test, the smallest failing case comes back as an error.
func ExampleRun() {
	err := hegel.Run(func(t *hegel.T) {
		price := gen.Range(0, 1000).Draw(t)
		if label := strconv.Itoa(price); len(label) > 2 {
			t.Fatalf("%s does not fit on the tag", label)
		}
	}, hegel.Seed(1))

	if failure, ok := errors.AsType[*hegel.Failure](err); ok {
		fmt.Println(failure.Draws[0].Name, "=", failure.Draws[0].Value)
		fmt.Println(failure.Message)
	}
	// Output:
	// price = 100
	// 100 does not fit on the tag
}

// An example runs before the search, so a case that once failed is never left to chance.
func ExampleExample() {
	err := hegel.Run(func(t *hegel.T) {
		year := gen.Range(1, 9999).Draw(t)
		month := gen.Range(1, 12).Draw(t)
		if year == 1900 && month == 2 {
			t.Fatal("1900 was not a leap year")
		}
	}, hegel.Example(1900, 2))

	if failure, ok := errors.AsType[*hegel.Failure](err); ok {
		fmt.Println(failure.Message)
	}
	// Output: 1900 was not a leap year
}

// Equal needs no options for NaN, which some of these lists hold.
func ExampleEqual() {
	err := hegel.Run(func(t *hegel.T) {
		xs := gen.SliceOf(gen.Float[float64]()).Draw(t)
		twice := slices.Clone(xs)
		slices.Reverse(twice)
		slices.Reverse(twice)
		hegel.Equal(t, twice, xs)
	})
	fmt.Println(err)
	// Output: <nil>
}
