package gen_test

import (
	"slices"
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleSliceOf() {
	printSmallestFailure(func(t *hegel.T) {
		xs := gen.SliceOf(gen.Range(0, 100)).MaxLen(20).Draw(t)
		if !slices.IsSorted(xs) {
			t.Fatal("it is not sorted")
		}
	})
	// Output:
	// xs := []int{1, 0}
}

func ExampleUnique() {
	printSmallestFailure(func(t *hegel.T) {
		ids := gen.Unique(gen.Range(1, 1000)).Draw(t)
		if len(ids) > 2 {
			t.Fatal("there are too many for one batch")
		}
	})
	// Output:
	// ids := []int{1, 2, 3}
}

func ExampleUniqueBy() {
	names := gen.SampledFrom([]string{"Host", "HOST", "Accept"})
	printSmallestFailure(func(t *hegel.T) {
		headers := gen.UniqueBy(names, strings.ToLower).Draw(t)
		if len(headers) > 1 {
			t.Fatal("there are several headers")
		}
	})
	// Output:
	// headers := []string{"Host", "Accept"}
}

func ExampleMapOf() {
	printSmallestFailure(func(t *hegel.T) {
		stock := gen.MapOf(gen.String(), gen.Range(0, 99)).Draw(t)
		if stock[""] > 0 {
			t.Fatal("an item has no name")
		}
	})
	// Output:
	// stock := map[string]int{"": 1}
}

func ExampleSetOf() {
	printSmallestFailure(func(t *hegel.T) {
		ports := gen.SetOf(gen.Range(1, 65535)).Draw(t)
		if len(ports) > 1 {
			t.Fatal("there are several ports")
		}
	})
	// Output:
	// ports := map[int]struct{}{1: {}, 2: {}}
}

func ExamplePointerTo() {
	printSmallestFailure(func(t *hegel.T) {
		limit := gen.PointerTo(gen.Range(0, 50)).Draw(t)
		if limit != nil && *limit > 10 {
			t.Fatal("the limit is too high")
		}
	})
	// Output:
	// limit := new(11)
}

func ExampleJust() {
	printSmallestFailure(func(t *hegel.T) {
		name := gen.OneOf(gen.String().Alphabet("abc"), gen.Just("root")).Draw(t)
		if name == "root" {
			t.Fatal("the name is reserved")
		}
	})
	// Output:
	// name := "root"
}

func ExampleSampledFrom() {
	printSmallestFailure(func(t *hegel.T) {
		method := gen.SampledFrom([]string{"GET", "PUT", "POST", "DELETE"}).Draw(t)
		if len(method) > 3 {
			t.Fatal("it does not fit its column")
		}
	})
	// Output:
	// method := "POST"
}

func ExamplePermutation() {
	printSmallestFailure(func(t *hegel.T) {
		steps := gen.Permutation([]string{"open", "write", "close"}).Draw(t)
		if steps[0] != "open" {
			t.Fatal("the file is not open yet")
		}
	})
	// Output:
	// steps := []string{"write", "open", "close"}
}

func ExampleSubset() {
	printSmallestFailure(func(t *hegel.T) {
		flags := gen.Subset([]string{"-a", "-l", "-q", "-r", "-v"}).Draw(t)
		if slices.Contains(flags, "-q") && slices.Contains(flags, "-v") {
			t.Fatal("the flags clash")
		}
	})
	// Output:
	// flags := []string{"-q", "-v"}
}
