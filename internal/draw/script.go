package draw

import (
	"reflect"

	"github.com/purehegel/purehegel/internal/stack"
)

// A Script is an explicit example: the values of a case's outermost draws, in order. A case
// uses them up. Its fields are guarded by the lock of the stream that has it.
type Script struct {
	site   *stack.Frame
	values []any
	open   bool // whether draws past the last value take their choices from the source
	inStep bool
}

// A Step is a value in a script that stands for one step of a state machine.
type Step struct {
	Rule   string
	Values []any
}

// Picked is a value in a script that stands for the value of a pool with that [Item.Number].
type Picked int

// NewScript returns the script for values that were written at site. If open is true, the
// case may draw more.
func NewScript(site *stack.Frame, values []any, open bool) *Script {
	return &Script{site: site, values: values, open: open}
}

// Site returns where the values were written.
func (p *Script) Site() *stack.Frame { return p.site }

// Unused returns how many values no draw took. Call it once the case has ended.
func (p *Script) Unused() int { return len(p.values) }

// scriptOf returns the script of s, which is nil unless its case is an explicit example.
func scriptOf(s *Stream) *Script {
	if s == &s.c.Root {
		return s.c.Script
	}
	return s.forkScript // The trace of a fork is never reused.
}

// misfit ends the case with a usage error at the line of its explicit example.
func misfit(s *Stream, format string, args ...any) {
	m := Misusef(format, args...)
	m.Message += " (at " + m.Site.String() + ")"
	m.Site = scriptOf(s).site
	s.Misuse(m)
}

// nextValue takes the script's next value, if it has one. want is the type that is drawn.
func nextValue(s *Stream, want reflect.Type) (value any, ok bool) {
	s.lock()
	script := scriptOf(s)
	ok = len(script.values) > 0
	if ok {
		value, script.values, s.chances = script.values[0], script.values[1:], 0
	}
	open, inStep := script.open, script.inStep
	s.mu.Unlock()
	switch {
	case ok || open:
	case s != &s.c.Root:
		misfit(s, "an Example cannot give values to another goroutine; use Replay for a case with such a draw")
	case inStep:
		misfit(s, "a Step of this Example has too few values: its rule goes on to draw a %v", want)
	default:
		misfit(s, "this Example has too few values. Add one, or end it with hegel.AndMore: the property goes on to draw a %v", want)
	}
	return value, ok
}

// nextScripted takes the script's next value as a V, if it has one. look may be nil.
func nextScripted[V any](s *Stream, look *Look[V]) (v V, ok bool) {
	want := reflect.TypeFor[V]()
	value, ok := nextValue(s, want)
	if !ok {
		return v, false
	}
	switch value := value.(type) {
	case Step:
		misfit(s, "this Example has Step(%q) where the property draws a %v", value.Rule, want)
	case Fault:
		misfit(s, "this Example has the fault %q for a call that is not made before the property draws a %v", value.Kind, want)
	case Picked:
		if look == nil || look.Numbered == nil {
			misfit(s, "this Example has Picked(%d) where the property draws a %v that is not from a pool", value, want)
		}
		return look.Numbered(value), true
	}
	result := new(V)
	if !assign(reflect.ValueOf(result).Elem(), value) {
		misfit(s, "this Example has the %T %v where the property draws a %v", value, value, want)
	}
	if look != nil && look.Adopt != nil {
		return look.Adopt(*result), true
	}
	return *result, true
}

// ScriptedStep calls run if the script's next value is a [Step], and reports whether it was.
// Meanwhile draws take the step's own values. run reports whether the rule exists, and
// whether it was neither blocked nor rejected.
func ScriptedStep(s *Stream, run func(rule string) (exists, ran bool)) bool {
	s.lock()
	script := scriptOf(s)
	var step Step
	isStep := false
	if len(script.values) > 0 {
		step, isStep = script.values[0].(Step)
	}
	if !isStep {
		s.mu.Unlock()
		return false
	}
	outer, choices := *script, len(s.Record.Choices)
	outer.values = outer.values[1:]
	script.values, script.inStep, script.open = step.Values, true, outer.open && len(outer.values) == 0
	s.mu.Unlock()

	exists, ran := run(step.Rule)

	s.lock()
	unused, drewMore := len(script.values) > 0, len(s.Record.Choices) > choices
	*script = outer
	s.mu.Unlock()
	switch {
	case s.c.Outcome() != Passed:
	case !exists:
		misfit(s, "Step(%q) of this Example names no rule of the machine", step.Rule)
	case !ran && drewMore:
		s.Reject("the rule of its last Step") // Other values for the further draws may be accepted.
	case !ran:
		misfit(s, "Step(%q) of this Example cannot run: its rule is blocked by When, or rejects it", step.Rule)
	case unused:
		misfit(s, "Step(%q) of this Example has more values than its rule draws", step.Rule)
	}
	return true
}
