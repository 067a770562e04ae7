package draw

import (
	"math"
	"reflect"

	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/tape"
)

// A Script is an explicit example: the values of a case's outermost draws, in order.
type Script struct {
	site   *stack.Frame
	values []any // what is left, guarded by the stream's lock
	open   bool  // whether later draws take their simplest values
	inStep bool
}

// A Step is a value in a script that stands for one step of a state machine.
type Step struct {
	Rule   string
	Values []any
}

// UseScript has c take its outermost draws from values, which were written at site.
// If open, the case may draw more.
func (c *Case) UseScript(site *stack.Frame, values []any, open bool) {
	c.UseTape(tape.New(nil))
	c.Root.script = &Script{site: site, values: values, open: open}
}

// Scripted reports whether the case is an explicit example.
func (s *Stream) Scripted() bool { return s.script != nil }

// Unused returns how many values of an explicit example no draw took.
func (c *Case) Unused() int { return len(c.Root.script.values) }

func (s *Stream) misfit(format string, args ...any) {
	m := Misusef(format, args...)
	m.Message += " (at " + m.Site.String() + ")"
	m.Site = s.c.Root.script.site
	s.Misuse(m)
}

// nextValue takes the script's next value, if it has one.
func (s *Stream) nextValue(want reflect.Type) (value any, ok bool) {
	s.lock()
	script := s.script
	if ok = len(script.values) > 0; ok {
		value, script.values = script.values[0], script.values[1:]
	}
	open, inStep := script.open, script.inStep
	s.mu.Unlock()
	switch {
	case ok || open:
	case s != &s.c.Root:
		s.misfit("an Example cannot give values to another goroutine; use Replay for a case with such a draw")
	case inStep:
		s.misfit("a Step of this Example has too few values: its rule goes on to draw a %v", want)
	default:
		s.misfit("this Example has too few values. Add one, or end it with hegel.AndMore: the property goes on to draw a %v", want)
	}
	return value, ok
}

func nextScripted[V any](s *Stream) (v V, ok bool) {
	if s.script == nil {
		return v, false
	}
	want := reflect.TypeFor[V]()
	value, ok := s.nextValue(want)
	if !ok {
		return v, false
	}
	if step, isStep := value.(Step); isStep {
		s.misfit("this Example has Step(%q) where the property draws a %v", step.Rule, want)
	}
	result := new(V)
	if !assign(reflect.ValueOf(result).Elem(), value) {
		s.misfit("this Example has the %T %v where the property draws a %v", value, value, want)
	}
	return *result, true
}

// assign sets dst to value if Go would allow that, taking a value of a constant's
// default type for that constant.
func assign(dst reflect.Value, value any) bool {
	src := reflect.ValueOf(value)
	switch value.(type) {
	case nil:
		kind := dst.Kind()
		return kind == reflect.Interface || kind == reflect.Pointer || kind == reflect.Slice ||
			kind == reflect.Map || kind == reflect.Func || kind == reflect.Chan
	case bool, string:
		if dst.Kind() == src.Kind() {
			src = src.Convert(dst.Type())
		}
	case int, rune, float64, complex128:
		if number, ok := convertNumber(src, dst); ok {
			src = number
		}
	}
	if !src.Type().AssignableTo(dst.Type()) {
		return false
	}
	dst.Set(src)
	return true
}

func convertNumber(src, dst reflect.Value) (reflect.Value, bool) {
	switch {
	case dst.CanComplex():
		if !src.CanComplex() {
			src = reflect.ValueOf(complex(src.Convert(reflect.TypeFor[float64]()).Float(), 0))
		}
		return src.Convert(dst.Type()), true
	case src.CanComplex():
		return src, false
	case dst.CanFloat():
		return src.Convert(dst.Type()), !src.CanFloat() || !dst.OverflowFloat(src.Float())
	case !dst.CanInt() && !dst.CanUint():
		return src, false
	case src.CanFloat():
		f := src.Float()
		if f != math.Trunc(f) || f < -1<<63 || f >= 1<<64 {
			return src, false
		}
		if f >= 1<<63 {
			return src.Convert(dst.Type()), dst.CanUint() && !dst.OverflowUint(uint64(f))
		}
		src = reflect.ValueOf(int64(f))
	}
	n := src.Int()
	return src.Convert(dst.Type()), dst.CanInt() && !dst.OverflowInt(n) || dst.CanUint() && n >= 0 && !dst.OverflowUint(uint64(n))
}

// ScriptedStep runs the script's next value through run if it is a Step, and reports
// whether it was. Meanwhile draws take the step's own values. run returns a complaint
// about the step, or "".
func (s *Stream) ScriptedStep(run func(rule string) string) bool {
	s.lock()
	script := s.script
	var step Step
	isStep := false
	if len(script.values) > 0 {
		step, isStep = script.values[0].(Step)
	}
	if !isStep {
		s.mu.Unlock()
		return false
	}
	outer := *script
	outer.values = outer.values[1:]
	script.values, script.inStep, script.open = step.Values, true, outer.open && len(outer.values) == 0
	s.mu.Unlock()

	complaint := run(step.Rule)

	s.lock()
	if complaint == "" && len(script.values) > 0 {
		complaint = "has more values than its rule draws"
	}
	*script = outer
	s.mu.Unlock()
	if complaint != "" && s.c.Outcome() == Passed {
		s.misfit("Step(%q) of this Example %s", step.Rule, complaint)
	}
	return true
}
