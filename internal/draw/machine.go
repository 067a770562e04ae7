package draw

import (
	"slices"
	"strings"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/stats"
)

// A Rule is what the scheduler needs to know of one.
type Rule struct {
	Name   string
	Weight float64
	Groups []int64 // numbered from 0
}

// A Machine schedules rules in rounds. In a round, each worker runs rules of one group.
// The engine decides, or else plain draws do, so that a tape can.
type Machine struct {
	root   *Stream
	handle ffi.StateMachine // 0 if the case is portable
	rules  []Rule

	// The portable scheduler's state.
	roundsLeft int
	concurrent bool
	eligible   []int // the rules of this round's group
	started    []int // how many rules each worker has started in this round
}

// Machine starts a machine of at most steps rounds, which the case owns.
func (s *Stream) Machine(rules []Rule, workers, steps int) *Machine {
	m := &Machine{root: s, rules: rules, roundsLeft: steps, concurrent: workers > 1, started: make([]int, workers)}
	s.lock()
	if len(s.histories) > 0 || s.depth > 0 || m.concurrent || s != &s.c.Root || s.Generating() {
		s.c.Unspellable() // an example is one flat list of steps
	}
	if !s.portable() {
		s.ok(m.declare(s.ctx, s.tc, workers, steps))
	}
	s.mu.Unlock()
	return m
}

func (m *Machine) declare(c *ffi.Context, tc ffi.TestCase, workers, steps int) (err error) {
	// With a minimum of one worker, a failure that needs no concurrency shrinks to none.
	if m.handle, err = c.NewStateMachine(tc, 1, int64(workers), int64(steps)); err != nil {
		return err
	}
	m.root.c.own(m)
	for _, r := range m.rules {
		if err := c.StateMachineAddRule(tc, m.handle, strings.ToValidUTF8(r.Name, "?"), r.Weight, r.Groups); err != nil {
			return err
		}
	}
	_, err = c.StateMachineStart(tc, m.handle) // it returns the workers that we gave
	return err
}

func (m *Machine) free(c *ffi.Context) { _ = c.StateMachineFree(m.handle) } // a free cannot fail

// Record counts what the machine did, for the run's statistics.
func (m *Machine) Record(h stats.History) {
	m.root.lock()
	defer m.root.mu.Unlock()
	m.root.histories = append(m.root.histories, h)
}

// NextRound reports whether there is another round.
func (m *Machine) NextRound() bool { return With(m.root, func(*Locked) bool { return m.nextRound() }) }

func (m *Machine) nextRound() bool {
	s := m.root
	if !s.portable() {
		if group, _, err := s.ctx.StateMachineNextGroup(s.tc, m.handle); s.ok(err) {
			return group != ffi.Done
		}
	}
	if m.handle != 0 {
		return false // the case is void
	}
	if !s.more(0.99, false, m.roundsLeft == 0) {
		return false
	}
	m.roundsLeft--
	m.chooseGroup()
	return true
}

func (m *Machine) chooseGroup() {
	clear(m.started)
	var group int64
	if m.concurrent {
		groups := m.rules[m.root.branch(len(m.rules))].Groups
		group = groups[m.root.branch(len(groups))]
	}
	m.eligible = m.eligible[:0]
	for i, r := range m.rules {
		if !m.concurrent || slices.Contains(r.Groups, group) {
			m.eligible = append(m.eligible, i)
		}
	}
}

// NextRule returns the index of the next rule for the worker that draws from s, if its
// round has another. A round with one worker has exactly one rule.
func (m *Machine) NextRule(s *Stream, worker int) (rule int, ok bool) {
	s.lock()
	rule, ok = m.nextRule(s, worker)
	s.mu.Unlock()
	return rule, ok
}

func (m *Machine) nextRule(s *Stream, worker int) (int, bool) {
	if !s.portable() {
		if rule, err := s.ctx.StateMachineNextRule(s.tc, m.handle, int64(worker)); s.ok(err) {
			return int(rule), rule != ffi.Done
		}
	}
	const maxRules = 5 // as in the engine
	if m.handle != 0 || m.concurrent && (m.started[worker] == maxRules || !s.more(0.75, false, false)) {
		return 0, false
	}
	m.started[worker]++
	return m.eligible[s.branch(len(m.eligible))], true
}

// NextStep starts a round of one worker, in a span of the given label. If there is a step
// it returns its rule and leaves the span open, for the caller to close or abandon.
func (m *Machine) NextStep(label uint64) (rule int, mark Mark, ok bool) {
	s := m.root
	s.lock()
	mark = s.mark()
	s.open(label)
	if ok = m.nextRound(); ok {
		rule, ok = m.nextRule(s, 0)
	}
	if !ok {
		s.close(false)
	}
	s.mu.Unlock()
	return rule, mark, ok
}

// Rejected discounts the worker's last rule.
func (m *Machine) Rejected(s *Stream, worker int) {
	s.lock()
	if !s.portable() {
		s.ok(s.ctx.StateMachineRuleRejected(s.tc, m.handle, int64(worker)))
	} else if !m.concurrent {
		m.roundsLeft++
	}
	s.mu.Unlock()
}
