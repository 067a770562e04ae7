package hegel

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/machine"
	"github.com/purehegel/purehegel/internal/settings"
)

type stateMachine = machine.Spec[*T]

// A Part is a piece of a state machine: see [T.Steps].
type Part interface {
	// addTo adds the part to m, or returns what is wrong with it.
	addTo(m *stateMachine) *draw.Misuse
}

// A RulePart is one kind of step.
type RulePart struct {
	rule   machine.Rule[*T]
	misuse *draw.Misuse
}

// Rule is a kind of step. run draws what it needs, acts on the system, and checks the
// result. Reports and each [Step] of an example call it by name.
func Rule(name string, run func(*T)) RulePart {
	r := RulePart{rule: machine.Rule[*T]{Name: name, Run: run, Weight: 1}}
	if run == nil {
		r.misuse = draw.Misusef("Rule %q has a nil function", name)
	}
	return r
}

// Weight makes the rule more or less likely than others, whose weight is 1. The weights hold
// over a whole run. A single case may leave out some rules, since some bugs need their absence.
func (r RulePart) Weight(weight float64) RulePart {
	r.rule.Weight = weight
	if !(0 < weight && weight <= math.MaxFloat32) {
		r.misuse = draw.Misusef("Rule %q has the weight %v: it must be positive and finite", r.rule.Name, weight)
	}
	return r
}

// When lets the rule run only while ready returns true. ready may be called at any time between
// steps, so it must change nothing, and should depend on nothing but the machine's state. In a
// concurrent machine, it runs alongside other rules.
func (r RulePart) When(ready func() bool) RulePart {
	r.rule.When = ready
	return r
}

// MustRun fails the test if no case of the search completes a step of the rule. That catches a
// condition that can never be met. Before it fails, the search goes on to 1,000 cases.
func (r RulePart) MustRun() RulePart {
	r.rule.MustRun = true
	return r
}

// Group puts the rule in the named groups. In a concurrent machine, rules overlap only
// if they share one. Rules that are given none share the group "".
func (r RulePart) Group(names ...string) RulePart {
	r.rule.Groups = slices.Concat(r.rule.Groups, names)
	return r
}

func (r RulePart) addTo(m *stateMachine) *draw.Misuse {
	if r.misuse == nil && m.Find(r.rule.Name) >= 0 {
		return draw.Misusef("two rules are named %q: reports and examples need to tell them apart", r.rule.Name)
	}
	m.Rules = append(m.Rules, r.rule)
	return r.misuse
}

// An InvariantPart is a check of the machine's state.
type InvariantPart struct{ invariant machine.Invariant[*T] }

// Invariant is checked at the start and after every step, or in a concurrent machine
// after every round, while no rule runs.
func Invariant(name string, check func(*T)) InvariantPart {
	return InvariantPart{machine.Invariant[*T]{Name: name, Check: check}}
}

// Sampled checks a costly invariant at the start, at the end, and about once in between.
func (i InvariantPart) Sampled() InvariantPart {
	i.invariant.Sampled = true
	return i
}

func (i InvariantPart) addTo(m *stateMachine) *draw.Misuse {
	if i.invariant.Check == nil {
		return draw.Misusef("Invariant %q has a nil function", i.invariant.Name)
	}
	m.Invariants = append(m.Invariants, i.invariant)
	return nil
}

// A partFunc is a part that is only its addTo method.
type partFunc func(*stateMachine) *draw.Misuse

func (f partFunc) addTo(m *stateMachine) *draw.Misuse { return f(m) }

func invalidPart(format string, args ...any) Part {
	misuse := draw.Misusef(format, args...)
	return partFunc(func(*stateMachine) *draw.Misuse { return misuse })
}

// MaxSteps sets the length of a history, which is 50 by default. Most cases run that many
// steps or, in a concurrent machine, rounds. Rejected steps do not count.
func MaxSteps(n int) Part {
	const limit = choice.MaxChoices / 8 // A step takes several choices.
	if n < 1 || n > limit {
		return invalidPart("MaxSteps(%d): the number must be from 1 to %d", n, limit)
	}
	return partFunc(func(m *stateMachine) *draw.Misuse {
		m.Steps = n
		return nil
	})
}

// Concurrent runs rules on up to n goroutines at once. They go in rounds, in which each
// worker runs up to five rules of one group. With -race, a race between rules fails the case.
// Rules that call [T.Cleanup] or [T.Go] share a lock, which can hide a race from the detector.
// When a rule fails, the other workers finish their round, so release locks with defer.
func Concurrent(n int) Part {
	if n < 1 || n > settings.MaxWorkers {
		return invalidPart("Concurrent(%d): the number must be from 1 to %d", n, settings.MaxWorkers)
	}
	return partFunc(func(m *stateMachine) *draw.Misuse {
		m.Workers = n
		return nil
	})
}
