package unseen

import (
	"slices"

	"github.com/purehegel/purehegel/bench/internal/both"
)

// A bug is a task, with the evidence that it is real.
type bug struct {
	both.Task
	// witnessHolds runs the property on an input that shows the bug.
	witnessHolds func() bool
	fix          fix
}

// A fix replaces a text that occurs once in the code under test.
type fix struct{ old, new string }

func allBugs() []bug {
	return slices.Concat(parserBugs(), interpreterBugs(), typeBugs(), codecBugs(), dateBugs(), storeBugs(), numberBugs(), textBugs(), structureBugs())
}

// safely takes a panic of holds for a failure. holds must not draw.
func safely[V any](holds func(V) bool, v V) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	return holds(v)
}

func newBug[V any](name string, draw func(both.T) V, holds func(V) bool, witness V, f fix) bug {
	task := both.Task{Name: name, Holds: func(t both.T) bool { return safely(holds, draw(t)) }}
	return bug{task, func() bool { return safely(holds, witness) }, f}
}

type two[A, B any] struct {
	a A
	b B
}

// newBug2 is newBug for a property of two arguments.
func newBug2[A, B any](name string, as both.Gen[A], bs both.Gen[B], holds func(A, B) bool, a A, b B, f fix) bug {
	draw := func(t both.T) two[A, B] { return two[A, B]{as.Draw(t), bs.Draw(t)} }
	return newBug(name, draw, func(v two[A, B]) bool { return holds(v.a, v.b) }, two[A, B]{a, b}, f)
}

// A rule draws one number from each of its arguments, and reports whether the system is still right.
type rule struct {
	arguments []both.Gen[int]
	run       func(args []int) bool
}

func newRule(run func(args []int) bool, arguments ...both.Gen[int]) rule { return rule{arguments, run} }

type step struct {
	rule string
	args []int
}

func do(rule string, args ...int) step { return step{rule, args} }

func newMachineBug(name string, newSystem func() map[string]rule, witness []step, f fix) bug {
	holds := func(t both.T) bool {
		rules := map[string]func(both.T) bool{}
		for name, r := range newSystem() {
			rules[name] = func(t both.T) bool {
				var args []int
				for _, g := range r.arguments {
					args = append(args, g.Draw(t))
				}
				return safely(r.run, args)
			}
		}
		return t.Steps(rules)
	}
	witnessHolds := func() bool {
		system := newSystem()
		return !slices.ContainsFunc(witness, func(s step) bool { return !safely(system[s.rule].run, s.args) })
	}
	return bug{both.Task{Name: name, Holds: holds}, witnessHolds, f}
}
