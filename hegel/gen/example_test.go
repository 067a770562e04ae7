package gen_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// printSmallestFailure stands in for hegel.Test, and prints the draws of its report.
func printSmallestFailure(property func(*hegel.T)) {
	err := hegel.Run(property, hegel.Seed(1), hegel.Cases(5000))
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		fmt.Println("no failure:", err)
		return
	}
	for _, draw := range failure.Draws {
		fmt.Println(draw.Name, ":=", draw.Source)
	}
}

// printSmallestReport stands in for hegel.Test, and prints the draws, faults and keep line of its report.
func printSmallestReport(property func(*hegel.T)) {
	report := fmt.Sprint(hegel.Run(property, hegel.Seed(1), hegel.Cases(5000)))
	for line := range strings.Lines(report) {
		if strings.Contains(line, " := ") || strings.Contains(line, "fault: ") || strings.Contains(line, "keep: ") {
			line, _, _ = strings.Cut(line, "  //")
			fmt.Println(strings.TrimSpace(line))
		}
	}
}

// The examples in this package run a property that has a bug, and print the smallest input
// that shows it. In a test, call hegel.Test in place of printSmallestFailure.
func Example() {
	printSmallestFailure(func(t *hegel.T) {
		words := gen.SliceOf(gen.String()).MinLen(1).Draw(t)
		if !slices.Equal(strings.Split(strings.Join(words, ","), ","), words) {
			t.Fatal("Split does not undo Join")
		}
	})
	// Output:
	// words := []string{","}
}

func ExampleSample() {
	codes, err := gen.Sample(gen.Regexp(`[A-Z]{2}\d{3}`), 10)
	fmt.Println(len(codes), codes[0], err)
	// Output: 10 AA000 <nil>
}
