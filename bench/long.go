package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// A longInput draws a value of up to twice the given size, and returns the size that counts.
type longInput struct {
	name  string
	sizes []int
	draw  func(t *hegel.T, size int) int
}

func longInputs() []longInput {
	ints, counts := gen.Int[int](), []int{100, 1000, 10_000}
	above := func(limit int, values []int) (n int) {
		for _, v := range values {
			if v > limit {
				n++
			}
		}
		return n
	}
	// history stops at the step that makes the count reach size, as a failing invariant would.
	history := func(t *hegel.T, size int, others ...hegel.Part) (count int) {
		t.Steps(append(others, hegel.MaxSteps(4*size), hegel.Rule("push", func(t *hegel.T) {
			ints.Draw(t)
			if count++; count == size {
				t.EndSteps()
			}
		}))...)
		return count
	}
	return []longInput{
		{"slice", counts, func(t *hegel.T, n int) int { return len(gen.SliceOf(ints).MaxLen(2 * n).Draw(t)) }},
		{"positive elements", counts, func(t *hegel.T, n int) int { return above(100, gen.SliceOf(ints).MaxLen(4*n).Draw(t)) }},
		{"slice of structs", counts, func(t *hegel.T, n int) int { return len(gen.SliceOf(gen.For[account]()).MaxLen(2 * n).Draw(t)) }},
		{"map", counts, func(t *hegel.T, n int) int { return len(gen.MapOf(ints, ints).MaxLen(2 * n).Draw(t)) }},
		{"map of strings", counts, func(t *hegel.T, n int) int { return len(gen.MapOf(gen.String(), gen.String()).MaxLen(2 * n).Draw(t)) }},
		{"history", counts, func(t *hegel.T, n int) int {
			return history(t, n, hegel.Rule("read", func(t *hegel.T) { gen.String().Draw(t) }))
		}},
		{"string", []int{10_000, 100_000, 1 << 20}, func(t *hegel.T, n int) int { return len(gen.String().MaxLen(2 * n).Draw(t)) }},
		{"bytes", []int{10_000, 100_000, 1 << 20}, func(t *hegel.T, n int) int { return len(gen.Bytes().MaxLen(2 * n).Draw(t)) }},
	}
}

// shrinkLong is a role: it finds and shrinks the input with the index BENCH_INPUT, which fails from
// the size BENCH_SIZE. It prints the seconds, its peak memory, and the size that it reported.
func shrinkLong() {
	input, size := longInputs()[must(strconv.Atoi(os.Getenv("BENCH_INPUT")))], must(strconv.Atoi(os.Getenv("BENCH_SIZE")))
	var err error
	seconds := timed(func() {
		err = hegel.Run(func(t *hegel.T) {
			if n := input.draw(t, size); n >= size {
				t.Fatal(n)
			}
		}, hegel.Seed(1), hegel.Cases(1000))
	})
	f, failed := errors.AsType[*hegel.Failure](err)
	if !failed {
		log.Fatalf("%s of %d: %v", input.name, size, err)
	}
	fmt.Println(seconds, peakKilobytes(), f.Message)
}

func benchLong() {
	t := newTable("input|fails from|reported|ms|times the row above|peak memory, MB")
	for i, input := range longInputs() {
		before := 0.0
		for _, size := range input.sizes {
			var peak, reported int
			seconds, _ := inTurn(3, func() (seconds float64) {
				must(fmt.Sscan(inChild("long", fmt.Sprint("BENCH_INPUT=", i), fmt.Sprint("BENCH_SIZE=", size)), &seconds, &peak, &reported))
				return seconds
			})
			growth := ""
			if before > 0 {
				growth = fmt.Sprintf("%.1f", seconds/before)
			}
			t.row("%s|%d|%d|%.0f|%s|%d", input.name, size, reported, 1e3*seconds, growth, peak/1024)
			before = seconds
		}
	}
	t.end()
}

func benchNeedless() {
	const n, emails = 20, `[a-z0-9._%+-]{1,20}@[a-z0-9-]{1,20}(\.[a-z]{2,6}){1,3}`
	isOdd := func(n int) bool { return n%2 != 0 }
	t := newTable("draws|ours, ms|times as fast as rapid")
	for _, f := range []feature{
		beside(scalar("filtered values", gen.Filter(gen.Int[int](), isOdd)), rapid.Int().Filter(isOdd)),
		besideSized(sized("unique elements", func(n int) gen.SliceGen[int] { return gen.Unique(gen.Int[int]()).MinLen(n).MaxLen(n) }),
			func(n int) *rapid.Generator[[]int] { return rapid.SliceOfNDistinct(rapid.Int(), n, n, rapid.ID) }),
		beside(scalar("emails", gen.Email()), rapid.StringMatching(emails)),
		machines()[0],
	} {
		t.row("%s|%s", f.name, f.compare(n, true, 9))
	}
	t.end()
	restoreRapidSteps()
}
