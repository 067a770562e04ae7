// Package stats counts what a run exercised.
package stats

import (
	"math"
	"slices"

	"github.com/purehegel/purehegel/internal/stack"
)

// A Kind is the kind of an [Observation].
type Kind uint8

// The kinds of observation.
const (
	Event  Kind = iota // the case is in the class Label
	Cover              // the class Label needs the share Value; the case is in it if Hit
	Number             // a measurement
	Target             // a measurement that the search maximizes
)

// An Observation is something that a case said about itself.
type Observation struct {
	Kind  Kind
	Hit   bool
	Label string
	Value float64
}

// BestScores updates best, which has one Target for each label, with the higher ones of observations.
func BestScores(best, observations []Observation) []Observation {
	for _, o := range observations {
		if o.Kind != Target {
			continue
		}
		switch i := slices.IndexFunc(best, func(b Observation) bool { return b.Label == o.Label }); {
		case i >= 0:
			best[i].Value = max(best[i].Value, o.Value)
		case len(best) < maxLabels:
			best = append(best, o)
		}
	}
	return best
}

// A History is what one state machine did in one case.
type History struct {
	Rules []Rule
}

// A Rule is the count of one rule's steps.
type Rule struct {
	Name          string
	Ran, Rejected int
	// MustRun is whether the test fails unless some case completes the rule.
	MustRun bool
}

// A user can make labels and rule names from drawn values. Past these limits, new
// events, numbers and machines are not counted, so that memory stays flat.
const (
	maxLabels   = 1000
	maxMachines = 20
)

// A Tally sums up cases. Its zero value is empty.
type Tally struct {
	Valid, Rejected, Overrun int

	classes    map[string]*class
	numbers    map[string]*summary
	machines   []*machine
	rejections map[Rejection]int
}

// A Rejection is why and where a case was rejected.
type Rejection struct {
	Site   *stack.Frame
	Reason string
}

type class struct {
	cases    int
	lastCase int
	covered  bool    // whether Cover named it
	required float64 // the largest share that Cover asked for
}

type summary struct {
	count          int
	min, mean, max float64
}

func (s *summary) add(v float64) {
	s.count++
	if s.count == 1 {
		s.min, s.max = v, v
	}
	s.min, s.max = math.Min(s.min, v), math.Max(s.max, v)
	s.mean += v/float64(s.count) - s.mean/float64(s.count)
}

type machine struct {
	rules   []Rule
	lengths map[int]int // steps in a history → how many histories
}

// find returns the entry for label, or nil if it is new and there is no room.
func find[V any](m *map[string]*V, label string, limit int) *V {
	v := (*m)[label]
	if v == nil && len(*m) < limit {
		if *m == nil {
			*m = map[string]*V{}
		}
		v = new(V)
		(*m)[label] = v
	}
	return v
}

// AddValid counts a case that passed.
func (t *Tally) AddValid(observations []Observation, histories []History) {
	t.Valid++
	for _, o := range observations {
		t.observe(o)
	}
	for _, h := range histories {
		t.addHistory(h)
	}
}

func (t *Tally) observe(o Observation) {
	if o.Kind == Number || o.Kind == Target {
		if s := find(&t.numbers, o.Label, maxLabels); s != nil {
			s.add(o.Value)
		}
		return
	}
	limit := maxLabels
	if o.Kind == Cover {
		limit = math.MaxInt // A requirement is never dropped.
	}
	c := find(&t.classes, o.Label, limit)
	if c == nil {
		return
	}
	if o.Kind == Cover {
		c.covered, c.required = true, max(c.required, o.Value)
	}
	if o.Hit && c.lastCase != t.Valid {
		c.cases, c.lastCase = c.cases+1, t.Valid
	}
}

func (t *Tally) addHistory(h History) {
	i := slices.IndexFunc(t.machines, func(m *machine) bool {
		return slices.EqualFunc(m.rules, h.Rules, func(a, b Rule) bool { return a.Name == b.Name })
	})
	if i < 0 {
		i = len(t.machines)
		// A requirement is never dropped.
		if i >= maxMachines && !slices.ContainsFunc(h.Rules, func(r Rule) bool { return r.MustRun }) {
			return
		}
		t.machines = append(t.machines, &machine{make([]Rule, len(h.Rules)), map[int]int{}})
	}
	m, steps := t.machines[i], 0
	for i, r := range h.Rules {
		m.rules[i] = Rule{r.Name, m.rules[i].Ran + r.Ran, m.rules[i].Rejected + r.Rejected, r.MustRun}
		steps += r.Ran
	}
	m.lengths[steps]++
}

// AddRejected counts a case that was rejected.
func (t *Tally) AddRejected(why Rejection) {
	t.Rejected++
	if t.rejections == nil {
		t.rejections = map[Rejection]int{}
	}
	t.rejections[why]++
}

// CommonestRejection returns what rejected the most cases, and how many.
func (t *Tally) CommonestRejection() (why Rejection, count int) {
	for r, n := range t.rejections {
		if n > count || n == count && r.Site.Place < why.Site.Place {
			why, count = r, n
		}
	}
	return why, count
}

// NeverRan returns the names of the rules that must run, and that no case has completed.
func (t *Tally) NeverRan() (names []string) {
	ran := map[string]bool{}
	for _, m := range t.machines {
		for _, r := range m.rules {
			ran[r.Name] = ran[r.Name] || r.MustRun && r.Ran > 0
			if r.MustRun && !slices.Contains(names, r.Name) {
				names = append(names, r.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return ran[name] })
}

// Blocked returns the rules of a machine that never took a step, if there is one.
func (t *Tally) Blocked() (rules []string) {
	for _, m := range t.machines {
		if !slices.ContainsFunc(m.rules, func(r Rule) bool { return r.Ran > 0 }) {
			for _, r := range m.rules {
				rules = append(rules, r.Name)
			}
			break
		}
	}
	return rules
}
