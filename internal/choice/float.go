package choice

import "math"

// A FloatRange is the set of values that a Float may have.
type FloatRange struct {
	// Min and Max are inclusive, and infinite where there is no bound. As a bound, -0 is
	// less than +0.
	Min, Max float64
	// Width is 32 or 64.
	Width uint8
	Unusual
}

// Unusual says which unusual floats a range has. It is a group for the same reason as [Notes].
type Unusual struct{ NaN, Infinite, NoSubnormal bool }

// Smallest returns the least magnitude other than 0 that the range allows.
func (f *FloatRange) Smallest() float64 {
	switch {
	case !f.NoSubnormal:
		return math.SmallestNonzeroFloat64
	case f.Width == 32:
		return 0x1p-126
	default:
		return 0x1p-1022
	}
}

// Round returns the value nearest x that a float of the range's width can hold.
func (f *FloatRange) Round(x float64) float64 {
	if f.Width == 32 {
		return float64(float32(x))
	}
	return x
}

// Contains reports whether x is in the range.
func (f *FloatRange) Contains(x float64) bool {
	if f.Min < x && x < f.Max && f.Width == 64 && !f.NoSubnormal {
		return true // This is the usual case.
	}
	if math.IsNaN(x) {
		return f.NaN
	}
	return atMost(f.Min, x) && atMost(x, f.Max) && x == f.Round(x) &&
		(f.Infinite || !math.IsInf(x, 0)) && (x == 0 || math.Abs(x) >= f.Smallest())
}

func atMost(a, b float64) bool { return a < b || a == b && (math.Signbit(a) || !math.Signbit(b)) }

// NearZero returns a number of the range that is near 0, or NaN if the range has no number.
func (f *FloatRange) NearZero() float64 {
	nearest := min(max(0, f.Min), f.Max)
	for _, x := range [...]float64{0, math.Copysign(0, -1), nearest, f.Smallest(), -f.Smallest(), f.Min, f.Max} {
		if !math.IsNaN(x) && f.Contains(x) {
			return x
		}
	}
	return math.NaN()
}

// Between returns the number that is the given fraction of the way from Min to Max.
func (f *FloatRange) Between(fraction float64) float64 {
	// The conversions keep a fused multiply-add from rounding differently on arm64.
	return float64(f.Min*(1-fraction)) + float64(f.Max*fraction)
}
