package hegel

import (
	"slices"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stats"
)

// A machine is one call of Steps.
type machine struct {
	t          *T
	s          *draw.Stream
	rules      []RulePart
	invariants []InvariantPart
	steps      int
	workers    int

	schedule *draw.Machine
	ended    atomic.Bool
}

// Steps runs a state machine: a random history of its rules, with its invariants checked
// at the start and after every step. A failure shrinks to the shortest history. The state
// is whatever the parts close over, so create it inside the property.
//
// A failed assumption, an exhausted filter or an empty pool rejects that step alone. If no
// case ever completes a step, the test fails.
func (t *T) Steps(parts ...Part) {
	m := &machine{t: t, s: draw.Of(t), steps: 50, workers: 1, rules: make([]RulePart, 0, len(parts))}
	for _, part := range parts {
		if part == nil {
			m.s.Misusef("Steps was given a nil part")
		}
		part.addTo(m)
	}
	if len(m.rules) == 0 {
		m.s.Misusef("Steps has no rules, so it would check nothing: give it a Rule, or Methods")
	}
	defer t.machine.Store(t.machine.Swap(m))

	if m.s.Scripted() {
		m.runScript()
		return
	}
	m.schedule = m.s.Machine(m.declare(), m.workers, m.steps)
	counts := make([]stats.Rule, len(m.rules))
	m.check(true)
	if m.workers == 1 {
		m.runInTurn(counts)
	} else {
		m.runConcurrently(counts)
	}
	for _, invariant := range m.invariants {
		if invariant.sampled {
			m.verify(invariant)
		}
	}
	for i, r := range m.rules {
		counts[i].Name = r.name
	}
	m.schedule.Record(stats.History{Rules: counts})
}

// EndSteps, called from a rule, makes this step the last. The rule runs on to its end,
// the invariants are checked once more, and [T.Steps] returns. In a concurrent machine, the
// other workers first finish their round.
func (t *T) EndSteps() {
	if m := t.machine.Load(); m != nil {
		m.ended.Store(true)
	} else {
		draw.Of(t).Misusef("EndSteps was called outside Steps: call it from a rule, on the T that the rule is given")
	}
}

func (m *machine) find(rule string) int {
	return slices.IndexFunc(m.rules, func(r RulePart) bool { return r.name == rule })
}

var defaultGroup = []int64{0}

func (m *machine) declare() []draw.Rule {
	rules, groups := make([]draw.Rule, len(m.rules)), []string{""}
	for i, r := range m.rules {
		rules[i] = draw.Rule{Name: r.name, Weight: r.weight}
		if len(r.groups) == 0 || m.workers == 1 {
			rules[i].Groups = defaultGroup
			continue
		}
		for _, name := range r.groups {
			if !slices.Contains(groups, name) {
				groups = append(groups, name)
			}
			if id := int64(slices.Index(groups, name)); !slices.Contains(rules[i].Groups, id) {
				rules[i].Groups = append(rules[i].Groups, id)
			}
		}
	}
	return rules
}

// over reports whether to take no more steps. After an Error, they would only lengthen the report.
func (m *machine) over() bool { return m.ended.Load() || m.t.x.Outcome() != draw.Passed }

// check verifies the invariants, of which a sampled one must be lucky unless all.
func (m *machine) check(all bool) {
	for _, invariant := range m.invariants {
		if all || !invariant.sampled || m.s.Bool(1/float64(m.steps+1)) {
			m.verify(invariant)
		}
	}
}

func (m *machine) verify(invariant InvariantPart) {
	if m.t.x.Outcome() == draw.Passed {
		m.s.Under(journal.Check, invariant.name, func() { invariant.check(m.t) })
	}
}

// step runs a rule on t, and reports whether it was neither blocked nor rejected.
func (m *machine) step(t *T, rule int, counts []stats.Rule) bool {
	r := &m.rules[rule]
	ran := ready(r.when) && draw.Of(t).Step(r.name, func() { r.run(t) })
	if ran {
		counts[rule].Ran++
	} else {
		counts[rule].Rejected++
	}
	return ran
}

func ready(when func() bool) bool { return when == nil || when() }

func (m *machine) runInTurn(counts []stats.Rule) {
	for !m.over() {
		rule, round, ok := m.schedule.NextStep(stepLabel)
		if !ok {
			return
		}
		if m.step(m.t, rule, counts) {
			m.check(false)
			m.s.Close(false)
			continue
		}
		m.schedule.Rejected(m.s, 0)
		m.s.Abandon(round)
		if !slices.ContainsFunc(m.rules, func(r RulePart) bool { return ready(r.when) }) {
			return // nothing can change that
		}
	}
}

// runScript takes the steps from an explicit example.
func (m *machine) runScript() {
	counts := make([]stats.Rule, len(m.rules))
	step := func(name string) (complaint string) {
		switch rule := m.find(name); {
		case rule < 0:
			return "names no rule of the machine"
		case !m.step(m.t, rule, counts):
			return "cannot run: its rule is blocked by When, or rejects it"
		default:
			return ""
		}
	}
	for m.check(true); !m.over() && m.s.ScriptedStep(step); {
		m.check(true)
	}
}
