package search

import "testing"

func TestEngineMakesTheRootOfTheBudgetAndNoSweep(t *testing.T) {
	for _, budget := range []int{1, 100, 101, 150, 400, 401, 2000, 100_000} {
		b, before := Batch{Budget: budget}, -1
		for k := range 1000 {
			number := b.EngineCase(k)
			var s style
			s.begin(number, 0)
			// Up to the budget, the engine has as many cases as there are squares.
			if number <= before || number > k*k || (number < budget) != (k*k < budget) || s.sweep >= 0 {
				t.Fatalf("of %d cases, the engine's case %d has the number %d, after %d", budget, k, number, before)
			}
			before = number
		}
	}
}
