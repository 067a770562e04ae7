package machine

import (
	"math"
	"math/rand/v2"

	"github.com/purehegel/purehegel/internal/choice"
)

// A plan is the history that a planner wants of a machine.
type plan[T any] struct {
	m      *Machine[T]
	random rand.PCG
	// length is the number of steps or rounds.
	length int
	// total is the sum of the rules' weights.
	total float64
	// even is whether all rules have the same weight, and conditional whether any has a When or
	// has been rejected.
	even, conditional bool
	// favourites, if there are any, are the only rules that the history uses while one of them
	// can run. Some bugs need the absence of a rule. They are drawn by weight and may repeat,
	// so over a whole run each rule still gets its share of the steps.
	favourites []int
	// eager is whether to hurry toward rules that could not run before. A bug at the end of a
	// long workflow is otherwise seldom reached.
	eager bool
}

// newPlan returns nil unless the source of m is a planner.
func newPlan[T any](m *Machine[T]) *plan[T] {
	var seed uint64
	if !m.s.Plan(func(p choice.Planner) { seed = math.Float64bits(p.Fraction()) }) {
		return nil
	}
	// The plan has its own numbers, since it calls user code between them.
	p := &plan[T]{m: m, random: *rand.NewPCG(seed, 0), length: m.Steps, even: true}
	for i := range m.Rules {
		p.total += m.Rules[i].Weight
		p.even = p.even && m.Rules[i].Weight == m.Rules[0].Weight
		p.conditional = p.conditional || m.Rules[i].When != nil
	}
	if p.below(8) == 0 {
		p.length = 1 + p.below(m.Steps)
	}
	p.eager = p.below(3) == 0
	if p.below(2) == 0 {
		p.favourites = make([]int, 1+p.below(2*len(m.Rules)+2))
		for i := range p.favourites {
			p.favourites[i] = p.byWeight()
		}
	}
	return p
}

func (p *plan[T]) fraction() float64 { return float64(p.random.Uint64()>>11) / (1 << 53) }
func (p *plan[T]) below(n int) int   { return int(p.fraction() * float64(n)) }

func (p *plan[T]) byWeight() int {
	rules := p.m.Rules
	if p.even {
		return p.below(len(rules))
	}
	left := float64(p.fraction() * p.total)
	for i := range rules {
		left -= rules[i].Weight
		if left < 0 {
			return i
		}
	}
	return len(rules) - 1
}

// favourite returns a rule without asking whether it is ready.
func (p *plan[T]) favourite() int {
	if p.favourites == nil {
		return p.byWeight()
	}
	return p.favourites[p.below(len(p.favourites))]
}

// nextStep returns a rule that is ready, given how many steps in a row have been rejected.
// It returns -1 if the history should end, because no rule is ready or all seem to reject.
func (p *plan[T]) nextStep(rejections int) int {
	rules := p.m.Rules
	const usualTries = 4
	if rejections > 20+10*len(rules) {
		return -1
	}
	if rejections >= usualTries {
		return p.anyReady(func(int) float64 { return 1 })
	}
	p.conditional = p.conditional || rejections > 0
	if p.eager && p.conditional && rejections == 0 && p.below(2) == 0 {
		if rule := p.anyReady(p.weightIfAwaited); rule >= 0 {
			return rule
		}
	}
	for range usualTries {
		if rule := p.favourite(); rules[rule].ready() {
			return rule
		}
	}
	return p.anyReady(func(rule int) float64 { return rules[rule].Weight })
}

// weightIfAwaited is 0 unless a rule has a condition, and has not run yet in this history.
func (p *plan[T]) weightIfAwaited(rule int) float64 {
	r, count := &p.m.Rules[rule], &p.m.counts[rule]
	if count.Ran == 0 && (r.When != nil || count.Rejected > 0) {
		return r.Weight
	}
	return 0
}

// anyReady picks one of the rules that are ready, by the given weights. It returns -1 if there is none.
func (p *plan[T]) anyReady(weight func(rule int) float64) int {
	picked, total := -1, 0.0
	for i := range p.m.Rules {
		if w := weight(i); w > 0 && p.m.Rules[i].ready() {
			total += w
			if float64(p.fraction()*total) < w {
				picked = i
			}
		}
	}
	return picked
}
