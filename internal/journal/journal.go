// Package journal holds what happened in a case, in order, for its report.
package journal

import (
	"math"
	"reflect"
	"slices"

	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Kind is the kind of an [Entry].
type Kind uint8

// The kinds of entry. The entries after a heading that are deeper than it belong to it.
const (
	Draw      Kind = iota // an outermost draw; Text is the name that the user gave it, if any
	InnerDraw             // a draw inside a generator that has not returned
	Loop                  // the value is the number of iterations
	Log
	Failure
	Step    // a heading; Text names the rule
	Check   // a heading; Text names the invariant
	Section // any other heading
)

// An Entry is one event. Every case keeps entries for its draws and steps, in case it
// hangs or never fails again, so an entry for a scalar allocates nothing.
type Entry struct {
	Kind   Kind
	Depth  uint8
	scalar bool
	Text   string
	Site   *stack.Frame // nil unless the case is captured, or this is a failure
	Shown  *Shown       // nil unless the case is captured
	bits   uint64       // of a scalar
	boxed  any          // the value, or a nil pointer to a scalar's type
}

// Shown is how a value reads.
type Shown struct {
	Source gosrc.Value
	// Later, if set, gives what to print once the case is over, in place of Source.
	Later func() any
	// Call, if set, is a function to wrap Source in, and Import is its package.
	Call, Import string
}

// Set makes v the entry's value.
func Set[V any](e *Entry, v V) {
	var bits uint64
	switch value := reflect.ValueOf(&v).Elem(); {
	case value.CanInt():
		bits = uint64(value.Int())
	case value.CanUint():
		bits = value.Uint()
	case value.CanFloat():
		bits = math.Float64bits(value.Float())
	case value.Kind() != reflect.Bool:
		e.boxed = v
		return
	case value.Bool():
		bits = 1
	}
	e.scalar, e.bits, e.boxed = true, bits, (*V)(nil)
}

// Value returns the entry's value, with any changes that the test has made through it.
func (e *Entry) Value() any {
	if !e.scalar {
		return e.boxed
	}
	v := reflect.New(reflect.TypeOf(e.boxed).Elem()).Elem()
	switch {
	case v.CanInt():
		v.SetInt(int64(e.bits))
	case v.CanUint():
		v.SetUint(e.bits)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(e.bits))
	default:
		v.SetBool(e.bits == 1)
	}
	return v.Interface()
}

// Show returns how the value reads in the package pkg: as it was drawn if the case
// was captured, and else as it is now.
func (e *Entry) Show(pkg string) Shown {
	if e.Shown == nil {
		return Shown{Source: gosrc.Of(e.Value(), pkg)}
	}
	shown := *e.Shown
	if shown.Later != nil {
		shown.Source = gosrc.Of(shown.Later(), pkg)
	}
	return shown
}

// SameInput reports whether two journals have the same steps and scalar draws.
func SameInput(a, b []Entry) bool {
	output := func(e Entry) bool { return e.Kind != Draw && e.Kind != Loop && e.Kind != Step }
	return slices.EqualFunc(slices.DeleteFunc(slices.Clone(a), output), slices.DeleteFunc(slices.Clone(b), output),
		func(a, b Entry) bool { return a.Kind == b.Kind && a.Text == b.Text && a.bits == b.bits })
}
