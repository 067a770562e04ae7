package machine

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// A schedule decides the rounds of a machine, and the rules in each. With one worker, a round
// is one step. During a round, each worker calls nextRule and rejected on its own goroutine.
type schedule interface {
	// nextRound reports whether there is another round.
	nextRound() bool
	// nextRule returns the index of the next rule for the worker that draws from s, or -1 at
	// the end of its round.
	nextRule(s *draw.Stream, worker int) int
	// rejected says that the worker's last rule was blocked or rejected.
	rejected(s *draw.Stream, worker int)
}

func newSchedule[T any](m *Machine[T]) schedule {
	stored := storedSchedule{root: m.s}
	if m.s.Schedule(func(from choice.Scheduler) (err error) {
		rules, groups := make([]choice.Rule, len(m.Rules)), numberGroups(m)
		for i, r := range m.Rules {
			rules[i] = choice.Rule{Name: r.Name, Weight: r.Weight, Groups: groups[i]}
		}
		stored.machine, err = from.NewMachine(rules, m.Workers, m.Steps)
		return err
	}) {
		return stored
	}
	if m.Workers > 1 {
		return &rounds[T]{m: m, groups: numberGroups(m), started: make([]int, m.Workers), plan: newPlan(m)}
	}
	return &steps[T]{m: m, weights: unequal(weightsOf(m.Rules)), plan: newPlan(m)}
}

// numberGroups returns the groups of each rule as numbers. The default group is 0.
func numberGroups[T any](m *Machine[T]) [][]int64 {
	groups, names := make([][]int64, len(m.Rules)), []string{""}
	for i, r := range m.Rules {
		if len(r.Groups) == 0 || m.Workers == 1 {
			groups[i] = []int64{0}
			continue
		}
		for _, name := range r.Groups {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			if id := int64(slices.Index(names, name)); !slices.Contains(groups[i], id) {
				groups[i] = append(groups[i], id)
			}
		}
	}
	return groups
}

func weightsOf[T any](rules []Rule[T]) []float64 {
	weights := make([]float64, len(rules))
	for i := range rules {
		weights[i] = rules[i].Weight
	}
	return weights
}

// unequal returns weights, or nil if they are all the same.
func unequal(weights []float64) []float64 {
	if slices.Min(weights) == slices.Max(weights) {
		return nil
	}
	return weights
}

// anotherRound says how to choose whether a machine that has done so many rounds has another.
func anotherRound[T any](m *Machine[T], done int, afterRejection bool, planned draw.Decision) (float64, draw.Decision) {
	// Most histories run to their limit, but one in which every step is rejected must end.
	p := 1 - 0.2/float64(m.Steps)
	if afterRejection || m.s.Layout() == choice.Layout1 {
		p = 0.99
	}
	if done == m.Steps {
		planned = draw.ForcedNo
	}
	return p, planned
}

// steps is the schedule of a machine with one worker.
type steps[T any] struct {
	m          *Machine[T]
	weights    []float64
	plan       *plan[T] // nil unless the source is a planner
	rule       int      // of this step
	done       int
	rejections int // in a row
	lastRan    bool
}

func (c *steps[T]) nextRound() bool {
	if c.lastRan {
		c.rejections = 0
	}
	decision, planned := draw.Undecided, -1
	if c.plan != nil {
		if c.done < c.plan.length {
			planned = c.plan.nextStep(c.rejections)
		}
		decision = draw.Planned(planned >= 0)
	}
	p, decision := anotherRound(c.m, c.done, c.rejections > 0, decision)
	c.rule = c.m.s.MoreAndBranch(p, decision, len(c.m.Rules), c.weights, planned)
	return c.rule >= 0
}

func (c *steps[T]) nextRule(*draw.Stream, int) int {
	c.done++
	c.lastRan = true
	return c.rule
}

func (c *steps[T]) rejected(*draw.Stream, int) {
	c.done--
	c.rejections++
	c.lastRan = false
}

// rounds is the schedule of a machine with several workers.
type rounds[T any] struct {
	m        *Machine[T]
	groups   [][]int64
	plan     *plan[T] // nil unless the source is a planner
	done     int
	eligible []int     // the rules of this round's group
	weights  []float64 // of those rules, or nil if they are equal
	started  []int     // how many rules each worker has started in this round
}

func (c *rounds[T]) nextRound() bool {
	s, decision, planned := c.m.s, draw.Undecided, -1
	if c.plan != nil {
		decision, planned = draw.Planned(c.done < c.plan.length), c.plan.favourite()
	}
	if !s.More(anotherRound(c.m, c.done, false, decision)) {
		return false
	}
	c.done++
	clear(c.started)

	groups := c.groups[s.Branch(len(c.m.Rules), unequal(weightsOf(c.m.Rules)), planned)]
	group := groups[s.Index(choice.Branch, len(groups))]
	c.eligible, c.weights = nil, nil
	for i := range c.m.Rules {
		if slices.Contains(c.groups[i], group) {
			c.eligible, c.weights = append(c.eligible, i), append(c.weights, c.m.Rules[i].Weight)
		}
	}
	return true
}

func (c *rounds[T]) nextRule(s *draw.Stream, worker int) int {
	const mostInARound = 5
	if c.started[worker] == mostInARound || !s.More(0.75, draw.Undecided) {
		return -1
	}
	c.started[worker]++
	return c.eligible[s.Branch(len(c.eligible), c.weights, -1)]
}

func (*rounds[T]) rejected(*draw.Stream, int) {}

// storedSchedule is the schedule of a stored case of format 1, which the engine decides.
// Once the engine has ended the case, there are no more rounds or rules.
type storedSchedule struct {
	root    *draw.Stream
	machine choice.Machine
}

func (c storedSchedule) nextRound() (more bool) {
	return c.root.Schedule(func(from choice.Scheduler) (err error) {
		more, err = c.machine.NextRound(from)
		return err
	}) && more
}

func (c storedSchedule) nextRule(s *draw.Stream, worker int) (rule int) {
	if !s.Schedule(func(from choice.Scheduler) (err error) {
		rule, err = c.machine.NextRule(from, worker)
		return err
	}) {
		return -1
	}
	return rule
}

func (c storedSchedule) rejected(s *draw.Stream, worker int) {
	s.Schedule(func(from choice.Scheduler) error { return c.machine.Reject(from, worker) })
}
