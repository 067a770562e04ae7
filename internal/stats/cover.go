package stats

import (
	"maps"
	"math"
	"slices"
)

// A Shortfall is a class that has less than its required share of the cases.
type Shortfall struct {
	Label           string
	Cases           int
	Share, Required float64
	// Certain is whether there have been enough cases to rule out bad luck.
	Certain bool
}

const (
	// A shortfall is certain once luck that bad has a chance under e^-surprise, about
	// 1 in 500 million. That leaves room for the cases not being independent.
	surprise = 20
	// A class that stays just short is given up on after this many cases.
	patience = 20_000
	// A class that is only required to occur is looked for in this many cases.
	patienceForOne = 1000
)

// Shortfalls returns the classes that fall short, in the order of their labels.
func (t *Tally) Shortfalls() (short []Shortfall) {
	for _, label := range slices.Sorted(maps.Keys(t.classes)) {
		c, n := t.classes[label], float64(t.Valid)
		share := float64(c.cases) / n
		if !c.covered || c.cases > 0 && share >= c.required {
			continue
		}
		certain := t.Valid >= patienceForOne
		if c.required > 0 {
			certain = t.Valid >= patience || n*divergence(share, c.required) > surprise
		}
		short = append(short, Shortfall{label, c.cases, share, c.required, certain})
	}
	return short
}

// Unsettled reports whether the run falls short of something only by bad luck, perhaps, so
// that more cases should decide.
func (t *Tally) Unsettled() bool {
	const patienceForAStep = 20
	short := t.Shortfalls()
	if slices.ContainsFunc(short, func(s Shortfall) bool { return s.Certain }) {
		return false
	}
	if t.Blocked() != nil {
		return t.Valid < patienceForAStep
	}
	return len(short) > 0 || len(t.NeverRan()) > 0 && t.Valid < patienceForOne
}

// divergence is the exponent in Chernoff's bound on seeing the share seen when the
// true one is higher.
func divergence(seen, actual float64) float64 {
	d := (1 - seen) * math.Log((1-seen)/(1-actual))
	if seen > 0 {
		d += seen * math.Log(seen/actual)
	}
	return d
}
