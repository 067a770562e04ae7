package gen_test

import (
	"math"
	"math/big"
	"math/cmplx"
	"strconv"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleInt() {
	printSmallestFailure(func(t *hegel.T) {
		n := gen.Int[int8]().Draw(t)
		if abs := max(n, -n); abs < 0 {
			t.Fatal("the absolute value is negative")
		}
	})
	// Output:
	// n := int8(-128)
}

func ExampleRange() {
	printSmallestFailure(func(t *hegel.T) {
		percent := gen.Range(0, 100).Draw(t)
		if len(strconv.Itoa(percent)) > 2 {
			t.Fatal("it does not fit in two columns")
		}
	})
	// Output:
	// percent := 100
}

func ExampleBigInt() {
	printSmallestFailure(func(t *hegel.T) {
		n := gen.BigInt().Min(big.NewInt(0)).Draw(t)
		if n.BitLen() > 32 {
			t.Fatal("it does not fit in a uint32")
		}
	})
	// Output:
	// n := big.NewInt(4294967296)
}

func ExampleFloat() {
	printSmallestFailure(func(t *hegel.T) {
		x := gen.Float[float64]().Draw(t)
		if !(x < 0 || x >= 0) {
			t.Fatal("it is on neither side of 0")
		}
	})
	// Output:
	// x := math.NaN()
}

func ExampleFloatGen_Below() {
	printSmallestFailure(func(t *hegel.T) {
		share := gen.Float[float64]().Min(0).Below(1).Draw(t)
		if math.IsInf(1/share, 0) {
			t.Fatal("it has no inverse")
		}
	})
	// Output:
	// share := 0.0
}

func ExampleComplex() {
	printSmallestFailure(func(t *hegel.T) {
		z := gen.Complex[complex128]().Draw(t)
		if imag(z) >= 1 {
			t.Fatal("it is far from the real axis")
		}
	})
	// Output:
	// z := complex(0.0, 1.0)
}

func ExampleComplexOf() {
	part := gen.Float[float64]().Min(3).Max(4)
	printSmallestFailure(func(t *hegel.T) {
		z := gen.ComplexOf[complex128](part, part).Draw(t)
		if cmplx.Abs(z) > 4.5 {
			t.Fatal("it is outside the circle")
		}
	})
	// Output:
	// z := complex(3.0, 4.0)
}

func ExampleBool() {
	printSmallestFailure(func(t *hegel.T) {
		verbose := gen.Bool().Draw(t)
		quiet := gen.Bool().Draw(t)
		if verbose && quiet {
			t.Fatal("the flags clash")
		}
	})
	// Output:
	// verbose := true
	// quiet := true
}
