// Package machine runs a state machine within one case: it chooses rules and rounds, for
// every source, and checks invariants.
package machine

import (
	"slices"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stats"
)

// stepLabel labels the span of a step or a round. It is odd, as the label of an element must be.
const stepLabel = 0x73746570_00000001

// A Rule is a kind of step. T is the type through which user code sees a stream.
type Rule[T any] struct {
	Name    string
	Run     func(T)
	Weight  float64
	When    func() bool // nil if the rule is always ready
	Groups  []string
	MustRun bool
}

func (r *Rule[T]) ready() bool { return r.When == nil || r.When() }

// An Invariant is a check of the machine's state.
type Invariant[T any] struct {
	Name    string
	Check   func(T)
	Sampled bool
}

// A Spec is a set of rules and invariants. It is apart from [Machine] because every package that
// can see a generic type compiles all its methods, and users' packages can see this one.
type Spec[T any] struct {
	Rules      []Rule[T]
	Invariants []Invariant[T]
	// Steps is the most steps or, if there are several Workers, rounds.
	Steps, Workers int
}

// A Machine runs one history of its Spec.
type Machine[T any] struct {
	Spec[T]
	// NewT returns the T for a worker's stream. Its rules end the machine by setting ended.
	NewT func(s *draw.Stream, ended *atomic.Bool) T
	// Ended is set to make the current step the last.
	Ended atomic.Bool

	s      *draw.Stream
	t      T
	counts []stats.Rule
}

// Find returns the index of the named rule, or -1.
func (m *Spec[T]) Find(name string) int {
	return slices.IndexFunc(m.Rules, func(r Rule[T]) bool { return r.Name == name })
}

// Run runs a history that draws from s. t is the T for s.
func (m *Machine[T]) Run(s *draw.Stream, t T) {
	m.s, m.t, m.counts = s, t, make([]stats.Rule, len(m.Rules))
	if s.Case().Script != nil {
		m.runScript()
		return
	}
	schedule := newSchedule(m)
	m.check(true)
	if m.Workers == 1 {
		m.runInTurn(schedule)
	} else {
		runConcurrently(m, schedule)
	}
	for _, invariant := range m.Invariants {
		if invariant.Sampled {
			m.verify(invariant)
		}
	}
	for i := range m.Rules {
		m.counts[i].Name, m.counts[i].MustRun = m.Rules[i].Name, m.Rules[i].MustRun
	}
	s.AddHistory(stats.History{Rules: m.counts})
}

// over reports whether to take no more steps. After a failure, they would only lengthen the report.
func (m *Machine[T]) over() bool { return m.Ended.Load() || m.s.Case().Outcome() != draw.Passed }

// check verifies the invariants. Sampled invariants run at random, unless all is true.
func (m *Machine[T]) check(all bool) {
	for _, invariant := range m.Invariants {
		if all || !invariant.Sampled || m.s.Bool(1/float64(m.Steps+1)) {
			m.verify(invariant)
		}
	}
}

func (m *Machine[T]) verify(invariant Invariant[T]) {
	if m.s.Case().Outcome() == draw.Passed {
		m.s.Under(journal.Check, invariant.Name, func() { invariant.Check(m.t) })
	}
}

// step runs a rule on s and its t, and reports whether it was neither blocked nor rejected.
func (m *Machine[T]) step(s *draw.Stream, t T, rule int, counts []stats.Rule) bool {
	r := &m.Rules[rule]
	ran := r.ready() && s.Step(r.Name, func() { r.Run(t) })
	if ran {
		counts[rule].Ran++
	} else {
		counts[rule].Rejected++
	}
	return ran
}

func (m *Machine[T]) runInTurn(schedule schedule) {
	if m.over() {
		return
	}
	var mark draw.Mark
	m.s.OpenMarked(stepLabel, &mark)
	for schedule.nextRound() {
		rule := schedule.nextRule(m.s, 0)
		if rule < 0 {
			break
		}
		if m.step(m.s, m.t, rule, m.counts) {
			m.check(false)
			if m.over() {
				break
			}
			m.s.Reopen(stepLabel, &mark)
			continue
		}
		schedule.rejected(m.s, 0)
		m.s.Abandon(mark)
		// If no step can run, nothing can change that.
		if m.over() || !slices.ContainsFunc(m.Rules, func(r Rule[T]) bool { return r.ready() }) {
			return
		}
		m.s.OpenMarked(stepLabel, &mark)
	}
	m.s.Close()
}

// runScript takes the steps from an explicit example.
func (m *Machine[T]) runScript() {
	step := func(name string) (exists, ran bool) {
		rule := m.Find(name)
		return rule >= 0, rule >= 0 && m.step(m.s, m.t, rule, m.counts)
	}
	m.check(true)
	for !m.over() && draw.ScriptedStep(m.s, step) {
		m.check(true)
	}
}
