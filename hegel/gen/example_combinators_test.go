package gen_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleOneOf() {
	printSmallestFailure(func(t *hegel.T) {
		status := gen.OneOf(gen.Range(200, 204), gen.Range(500, 504)).Draw(t)
		if status >= 400 {
			t.Fatal("it is an error")
		}
	})
	// Output:
	// status := 500
}

func ExampleWeighted() {
	delays := gen.Weighted(
		gen.Weight(9, gen.Range(0, 5)),
		gen.Weight(1, gen.Range(6, 3600)),
	)
	printSmallestFailure(func(t *hegel.T) {
		delay := delays.Draw(t)
		if delay > 60 {
			t.Fatal("it timed out")
		}
	})
	// Output:
	// delay := 61
}

func ExampleMap() {
	pageSizes := gen.Map(gen.Range(9, 20), func(bits int) int { return 1 << bits })
	printSmallestFailure(func(t *hegel.T) {
		size := pageSizes.Draw(t)
		if size > 10_000 {
			t.Fatal("the page is too large")
		}
	})
	// Output:
	// size := 16384
}

func ExampleFlatMap() {
	squares := gen.FlatMap(gen.Range(1, 4), func(n int) gen.Generator[[][]int] {
		row := gen.SliceOf(gen.Range(0, 9)).MinLen(n).MaxLen(n)
		return gen.SliceOf(row).MinLen(n).MaxLen(n)
	})
	printSmallestFailure(func(t *hegel.T) {
		matrix := squares.Draw(t)
		if len(matrix) > 1 {
			t.Fatal("it is not a scalar")
		}
	})
	// Output:
	// matrix := [][]int{{0, 0}, {0, 0}}
}

func ExampleFilter() {
	odd := gen.Filter(gen.Int[int](), func(n int) bool { return n%2 != 0 })
	printSmallestFailure(func(t *hegel.T) {
		n := odd.Draw(t)
		if n%2 != 1 {
			t.Fatal("the remainder is not 1")
		}
	})
	// Output:
	// n := -1
}

func ExampleCustom() {
	type span struct{ Start, End int }
	spans := gen.Custom(func(t *hegel.T) span {
		start := gen.Range(0, 100).Draw(t)
		return span{start, start + gen.Range(0, 100).Draw(t)}
	})
	printSmallestFailure(func(t *hegel.T) {
		s := spans.Draw(t)
		if s.End-s.Start > 10 {
			t.Fatal("the span is too long")
		}
	})
	// Output:
	// s := span{End: 11}
}

func ExampleNamed() {
	printSmallestFailure(func(t *hegel.T) {
		if gen.Named("retries", gen.Range(0, 9)).Draw(t) > 3 {
			t.Fatal("it gave up")
		}
	})
	// Output:
	// retries := 4
}

func ExampleRecursive() {
	expressions := gen.Recursive(gen.Just("x"), func(operand gen.Generator[string]) gen.Generator[string] {
		return gen.Custom(func(t *hegel.T) string {
			return "(" + operand.Draw(t) + "+" + operand.Draw(t) + ")"
		})
	}).MaxDepth(5)
	printSmallestFailure(func(t *hegel.T) {
		expression := expressions.Draw(t)
		if strings.Contains(expression, "((") {
			t.Fatal("the sum is nested")
		}
	})
	// Output:
	// expression := "((x+x)+x)"
}

func ExampleDeferred() {
	var types gen.Generator[string]
	types = gen.Deferred(func() gen.Generator[string] {
		return gen.OneOf(
			gen.Just("int"),
			gen.Map(types, func(element string) string { return "[]" + element }),
			gen.Map(types, func(target string) string { return "*" + target }),
		)
	})
	printSmallestFailure(func(t *hegel.T) {
		name := types.Draw(t)
		if strings.Contains(name, "*[]") {
			t.Fatal("it points to a slice")
		}
	})
	// Output:
	// name := "*[]int"
}

func ExampleRand() {
	printSmallestFailure(func(t *hegel.T) {
		random := gen.Rand().Draw(t)
		if roll := 1 + random.IntN(6); roll == 1 {
			t.Fatal("it rolled a one")
		}
	})
	// Output:
	// random := rand.New(&gen.Playback{Numbers: []uint64{4294967296}})
}

func ExampleSource() {
	printSmallestFailure(func(t *hegel.T) {
		source := gen.Source().Draw(t)
		if jitter := rand.New(source).Float64(); jitter < 0.001 {
			t.Fatal("there is next to no jitter")
		}
	})
	// Output:
	// source := &gen.Playback{Numbers: []uint64{4294967296}}
}

func ExampleReader() {
	printSmallestFailure(func(t *hegel.T) {
		r := gen.Reader([]byte("HEAD")).Draw(t)
		header := make([]byte, 4)
		if n, _ := r.Read(header); n < len(header) {
			t.Fatal("one Read did not fill the buffer")
		}
	})
	// Output:
	// r := &gen.ShortReader{Data: []byte("HEAD"), Sizes: []int{1}}
}

func ExampleMutate() {
	settings := gen.Mutate(gen.Regexp(`[a-z]+=\d+`))
	printSmallestFailure(func(t *hegel.T) {
		line := settings.Draw(t)
		if line != "" && len(strings.Split(line, "=")) < 2 {
			t.Fatal("the parser reads a value that is not there")
		}
	})
	// Output:
	// line := "a"
}

func ExampleFormat() {
	prices := gen.Format(gen.Range(0, 9999), func(cents int) string { return fmt.Sprintf("$%d.%02d", cents/100, cents%100) })
	printSmallestReport(func(t *hegel.T) {
		price := prices.Draw(t)
		if price > 1249 {
			t.Fatal("it is over the limit")
		}
	})
	// Output:
	// price := $12.50
	// keep:  hegel.Example(1250)
}
