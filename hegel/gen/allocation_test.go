//go:build !race && !hegel_portable && ((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && amd64))

package gen_test

import (
	"math"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func TestScalarDrawsDoNotAllocate(t *testing.T) {
	for name, draw := range map[string]func(*hegel.T){
		"Int":     func(t *hegel.T) { gen.Int[int]().Draw(t) },
		"Range":   func(t *hegel.T) { gen.Range[level](-5, 100).Draw(t) },
		"uint64":  func(t *hegel.T) { gen.Int[uint64]().Min(math.MaxInt64).Draw(t) },
		"Bool":    func(t *hegel.T) { gen.Bool().Draw(t) },
		"Chance":  func(t *hegel.T) { t.Chance(0.3) },
		"float64": func(t *hegel.T) { gen.Float[float64]().Draw(t) },
		"float32": func(t *hegel.T) { gen.Float[float32]().Above(0).Max(1).NoSubnormal().Draw(t) },
	} {
		allocations(t, draw) // The first run may look for the constants of the code under test.
		if n := allocations(t, draw); n > 0 {
			t.Errorf("%s: %v allocations for each draw", name, n)
		}
	}
}

// allocations returns the most that a call of draw allocates in any case, on average.
func allocations(t *testing.T, draw func(*hegel.T)) (most float64) {
	hegel.Test(t, func(t *hegel.T) {
		gen.Int[int]().Draw(t) // The search keeps a tree of its cases until it sees that there are too many.
		most = max(most, testing.AllocsPerRun(100, func() { draw(t) }))
	}, hegel.Seed(1), hegel.Cases(20))
	return most
}

// Building any of these generators again for each draw would take dozens of allocations.
func TestInlineGeneratorsAreBuiltOnce(t *testing.T) {
	for name, draw := range map[string]func(*hegel.T){
		"String": func(t *hegel.T) { gen.String().Categories("Nd").Except("7").MaxLen(5).Draw(t) },
		"Regexp": func(t *hegel.T) { gen.Regexp(`[a-z]{2}\d`).Draw(t) },
	} {
		allocations(t, draw) // The first run fills the caches.
		if n := allocations(t, draw); n > 4 {
			t.Errorf("%s: %v allocations for each draw", name, n)
		}
	}
}
