package ffi

import (
	"math"
	"unsafe"
)

// A StateMachine schedules rules in rounds, within one case.
type StateMachine uintptr

// Done stands in place of a group when the machine has ended, and of a rule when
// the worker's round has.
const Done = math.MinInt64

var (
	newStateMachine                  = declare[func(context, TestCase, int64, int64, int64, *StateMachine) Code]("new_state_machine")
	stateMachineAddRule              = declare[func(context, TestCase, StateMachine, str, float64, *int64, uintptr) Code]("state_machine_add_rule")
	stateMachineAddInvariant         = declare[func(context, TestCase, StateMachine, str, bool) Code]("state_machine_add_invariant")
	stateMachineStart                = declare[func(context, TestCase, StateMachine, *int64) Code]("state_machine_start")
	stateMachineNextGroup            = declare[func(context, TestCase, StateMachine, *int64, *int64) Code]("state_machine_next_group")
	stateMachineNextRule             = declare[func(context, TestCase, StateMachine, int64, *int64) Code]("state_machine_next_rule")
	stateMachineRuleRejected         = declare[func(context, TestCase, StateMachine, int64) Code]("state_machine_rule_rejected")
	stateMachineShouldCheckInvariant = declare[func(context, TestCase, StateMachine, int64, *bool) Code]("state_machine_should_check_invariant")
	stateMachineFree                 = declare[func(context, StateMachine) Code]("state_machine_free")
)

// NewStateMachine returns a machine with no rules. A vast maxWorkers aborts the process.
func (c *Context) NewStateMachine(tc TestCase, minWorkers, maxWorkers, steps int64) (StateMachine, error) {
	return read[StateMachine](c, call5(c, newStateMachine, tc, minWorkers, maxWorkers, steps, out[StateMachine](c)))
}

// StateMachineAddRule adds a rule to one or more groups. Rules are numbered from 0.
func (c *Context) StateMachineAddRule(tc TestCase, m StateMachine, name string, weight float64, groups []int64) error {
	return call6(c, stateMachineAddRule, tc, m, strOf(name), weight, unsafe.SliceData(groups), uintptr(len(groups)))
}

// StateMachineAddInvariant adds an invariant. Invariants are numbered from 0.
func (c *Context) StateMachineAddInvariant(tc TestCase, m StateMachine, name string, always bool) error {
	return call4(c, stateMachineAddInvariant, tc, m, strOf(name), always)
}

// StateMachineStart ends the declarations and returns the number of workers.
func (c *Context) StateMachineStart(tc TestCase, m StateMachine) (int64, error) {
	return read[int64](c, call3(c, stateMachineStart, tc, m, out[int64](c)))
}

// StateMachineNextGroup starts a round. It returns its group, or [Done], and how many
// workers take part.
func (c *Context) StateMachineNextGroup(tc TestCase, m StateMachine) (group, workers int64, err error) {
	r := out[[2]int64](c)
	err = call4(c, stateMachineNextGroup, tc, m, &r[0], &r[1])
	return r[0], r[1], err
}

// StateMachineNextRule returns the worker's next rule in this round, or [Done].
func (c *Context) StateMachineNextRule(tc TestCase, m StateMachine, worker int64) (int64, error) {
	return read[int64](c, call4(c, stateMachineNextRule, tc, m, worker, out[int64](c)))
}

// StateMachineRuleRejected discounts the worker's last rule.
func (c *Context) StateMachineRuleRejected(tc TestCase, m StateMachine, worker int64) error {
	return call3(c, stateMachineRuleRejected, tc, m, worker)
}

// StateMachineShouldCheckInvariant reports whether to check an invariant after this round.
func (c *Context) StateMachineShouldCheckInvariant(tc TestCase, m StateMachine, index int64) (bool, error) {
	return read[bool](c, call4(c, stateMachineShouldCheckInvariant, tc, m, index, out[bool](c)))
}

// StateMachineFree frees m.
func (c *Context) StateMachineFree(m StateMachine) error {
	return call1(c, stateMachineFree, m)
}
