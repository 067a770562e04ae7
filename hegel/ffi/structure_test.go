package ffi

import (
	"cmp"
	"errors"
	"fmt"
	"testing"
)

func TestCollection(t *testing.T) {
	r := newRig(t)
	drawsExactly(r, func(tc TestCase) (kept int, err error) {
		coll := must(r.NewCollection(tc, 2, 4))
		defer func() { check(r.CollectionFree(coll)) }()
		equal(t, must(r.CollectionMore(tc, coll)), true)
		check(r.CollectionReject(tc, coll, new("unwanted")))
		for {
			if more, err := r.CollectionMore(tc, coll); !more {
				return kept, err
			}
			kept++
		}
	}, "2", "3", "4")
}

func TestRepeat(t *testing.T) {
	r := newRig(t)
	var iterations int
	r.onlyBug(r.search(func(tc TestCase) error {
		loop, err := r.NewRepeat(tc)
		if err != nil {
			return err
		}
		defer func() { check(r.RepeatFree(loop)) }()
		for iterations = 0; iterations < 3; iterations++ {
			if more, err := r.RepeatMore(tc, loop); !more {
				return err
			}
		}
		return cmp.Or(r.RepeatFailed(tc, loop), error(tooBig))
	}))
	equal(t, iterations, 3)
}

func TestRecursion(t *testing.T) {
	r := newRig(t)
	var retries int
	drawsExactly(r, func(tc TestCase) (string, error) {
		rec := must(r.NewRecursion(tc, 2, 3))
		defer func() { check(r.RecursionFree(rec)) }()
		for {
			tree, err := r.tree(tc, rec, 0)
			if errors.Is(err, ErrRetry) {
				retries++
				if err := r.RecursionRetry(tc, rec); err != nil {
					return "", err
				}
				continue
			}
			if err == nil {
				err = r.RecursionFinish(tc, rec)
			}
			if !errors.Is(err, ErrRetry) {
				return tree, err
			}
		}
	}, "x", "(xx)", "((xx)x)", "(x(xx))")
	if retries == 0 {
		t.Error("no tree had too many leaves")
	}
}

func (r *rig) tree(tc TestCase, rec Recursion, depth uint64) (string, error) {
	branch, err := r.RecursionBranch(tc, rec, depth)
	if err != nil {
		return "", err
	}
	if !branch {
		return "x", r.RecursionLeaf(tc, rec)
	}
	left, err := r.tree(tc, rec, depth+1)
	if err != nil {
		return "", err
	}
	right, err := r.tree(tc, rec, depth+1)
	return "(" + left + right + ")", err
}

func TestPool(t *testing.T) {
	r := newRig(t)
	tc := r.openCase()
	other, pool := owned(t, r.PoolFree)(r.NewPool(tc)), owned(t, r.PoolFree)(r.NewPool(tc))
	otherID, id := must(r.PoolAdd(tc, other)), must(r.PoolAdd(tc, pool))
	if id == otherID {
		t.Errorf("two pools share the identifier %d", id)
	}
	equal(t, must(r.PoolGenerate(tc, pool, false)), id)
	equal(t, must(r.PoolGenerate(tc, pool, true)), id)
	refused(t, errorOf(r.PoolGenerate(tc, pool, false)), CodeAssume)
	refused(t, r.PoolRestore(tc, pool, otherID), CodeInvalidArg)
	check(r.PoolRestore(tc, pool, id))
	equal(t, must(r.PoolGenerate(tc, pool, false)), id)
}

// This asks for one rule in each round and never for the Done after it, as package machine does
// when it replays a token of format 1.
func TestStateMachine(t *testing.T) {
	const steps, rejectedRule = 6, 1
	r := newRig(t)
	rounds, checked, longest := map[string]bool{}, map[string]bool{}, 0
	r.holds(func(tc TestCase) error {
		m := must(r.NewStateMachine(tc, 1, 1, steps))
		defer func() { check(r.StateMachineFree(m)) }()
		check(r.StateMachineAddRule(tc, m, "kept", 2.5, []int64{7, 1 << 40}))
		check(r.StateMachineAddRule(tc, m, "rejected", 0.5, []int64{9}))
		check(r.StateMachineAddInvariant(tc, m, "sometimes", false))
		check(r.StateMachineAddInvariant(tc, m, "always", true))
		equal(t, must(r.StateMachineStart(tc, m)), 1)
		for kept := 0; ; {
			group, workers, err := r.StateMachineNextGroup(tc, m)
			if err != nil || group == Done {
				longest = max(longest, kept)
				return err
			}
			rule := must(r.StateMachineNextRule(tc, m, 0))
			rounds[fmt.Sprintf("rule %d of group %d on %d", rule, group, workers)] = true
			if rule == rejectedRule {
				check(r.StateMachineRuleRejected(tc, m, 0))
			} else {
				kept++
			}
			for i := range int64(2) {
				checked[fmt.Sprint(i, must(r.StateMachineShouldCheckInvariant(tc, m, i)))] = true
			}
		}
	})
	equal(t, rounds, setOf("rule 0 of group 7 on 1", "rule 0 of group 1099511627776 on 1", "rule 1 of group 9 on 1"))
	equal(t, checked, setOf("0 false", "0 true", "1 true"))
	equal(t, longest, steps)

	tc := r.openCase()
	m := owned(t, r.StateMachineFree)(r.NewStateMachine(tc, 2, 3, steps))
	refused(t, r.StateMachineAddRule(tc, m, "rüle", -1.25, []int64{0}), CodeInvalidArg, "rüle", "-1.25")
	refused(t, r.StateMachineAddInvariant(tc, m, "ends badly\xff", true), CodeInvalidArg, "UTF-8")
	check(r.StateMachineAddRule(tc, m, "rule", 1, []int64{0}))
	equal(t, must(r.StateMachineStart(tc, m)), 3)
}
