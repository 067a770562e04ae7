package hegel

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/internal/draw"
)

// A Part is a piece of a state machine: see [T.Steps].
type Part interface{ addTo(*machine) }

// A RulePart is one kind of step.
type RulePart struct {
	name   string
	run    func(*T)
	weight float64
	when   func() bool
	groups []string
	misuse *draw.Misuse
}

// Rule is a kind of step. run draws what it needs, acts on the system, and checks the
// result. Reports and each [Step] of an example call it by name.
func Rule(name string, run func(*T)) RulePart {
	r := RulePart{name: name, run: run, weight: 1}
	if run == nil {
		r.misuse = draw.Misusef("Rule %q has a nil function", name)
	}
	return r
}

// Weight makes the rule more or less likely than others, whose weight is 1. It is a
// hint: each case also leaves out some rules, since some bugs need their absence.
func (r RulePart) Weight(weight float64) RulePart {
	if r.weight = weight; !(0 < weight && weight <= math.MaxFloat32) {
		r.misuse = draw.Misusef("Rule %q has the weight %v: it must be positive and finite", r.name, weight)
	}
	return r
}

// When lets the rule run only while ready returns true. It should depend on nothing but
// the machine's state. In a concurrent machine, it runs alongside other rules.
func (r RulePart) When(ready func() bool) RulePart {
	r.when = ready
	return r
}

// Group puts the rule in the named groups. In a concurrent machine, rules overlap only
// if they share one. Rules that are given none share the group "".
func (r RulePart) Group(names ...string) RulePart {
	r.groups = slices.Concat(r.groups, names)
	return r
}

func (r RulePart) addTo(m *machine) {
	m.s.Misuse(r.misuse)
	if m.find(r.name) >= 0 {
		m.s.Misusef("two rules are named %q: reports and examples need to tell them apart", r.name)
	}
	m.rules = append(m.rules, r)
}

// An InvariantPart is a check of the machine's state.
type InvariantPart struct {
	name    string
	check   func(*T)
	sampled bool
}

// Invariant is checked at the start and after every step, or in a concurrent machine
// after every round, while no rule runs.
func Invariant(name string, check func(*T)) InvariantPart {
	return InvariantPart{name: name, check: check}
}

// Sampled checks a costly invariant at the start, at the end, and about once in between.
func (i InvariantPart) Sampled() InvariantPart {
	i.sampled = true
	return i
}

func (i InvariantPart) addTo(m *machine) {
	if i.check == nil {
		m.s.Misusef("Invariant %q has a nil function", i.name)
	}
	m.invariants = append(m.invariants, i)
}

type setting func(*machine)

func (s setting) addTo(m *machine) { s(m) }

func invalidPart(format string, args ...any) Part {
	misuse := draw.Misusef(format, args...)
	return setting(func(m *machine) { m.s.Misuse(misuse) })
}

// MaxSteps sets the length of a history, which is 50 by default. Most cases run that many
// steps or, in a concurrent machine, rounds. Rejected steps do not count.
func MaxSteps(n int) Part {
	const limit = draw.MaxChoices / 8 // a step takes several choices
	if n < 1 || n > limit {
		return invalidPart("MaxSteps(%d): the number must be from 1 to %d", n, limit)
	}
	return setting(func(m *machine) { m.steps = n })
}

// Concurrent runs rules on up to n goroutines at once. They go in rounds, in which each
// worker runs up to five rules of one group. With -race, a race between rules fails the case.
// Rules that call [T.Cleanup] or [T.Go] share a lock, which can hide a race from the detector.
// When a rule fails, the other workers finish their round, so release locks with defer.
func Concurrent(n int) Part {
	if n < 1 || n > maxWorkers {
		return invalidPart("Concurrent(%d): the number must be from 1 to %d", n, maxWorkers)
	}
	return setting(func(m *machine) { m.workers = n })
}
