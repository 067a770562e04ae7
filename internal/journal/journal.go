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
	Unlisted              // a draw that reports leave out, but that counts among the calls on its line
	Loop                  // the value is the number of iterations
	Fault                 // an injected fault; Text describes it
	Log
	Failure
	Step    // a heading; Text names the rule
	Check   // a heading; Text names the invariant
	Section // any other heading
)

// A Span is the choices from Start up to End in the record of one stream. Stream is 0 for
// the root, and counts forks from 1.
type Span struct{ Stream, Start, End int32 }

// An Entry is one event. Every case keeps entries for its draws and steps, in case it
// hangs or never fails again, so an entry for a scalar allocates nothing.
type Entry struct {
	Kind   Kind
	Depth  uint8
	scalar bool
	Span   Span // the choices that were made for it; empty for a log or a failure
	Text   string
	Site   *stack.Frame // nil for a draw unless the case is captured
	Shown  *Shown       // nil unless the case is captured
	bits   uint64       // of a scalar
	text   string       // of a scalar that is a string
	boxed  any          // the value, or a nil pointer to a scalar's type
}

// Shown is how a value reads.
type Shown struct {
	Source gosrc.Value
	// Formatted, if set, is what a report shows in place of Source.
	Formatted *gosrc.Value
	// Unnamed, if set, is the sentence that a report shows if the value was not assigned to anything.
	Unnamed string
	// Copy is what Source evaluates to, if Source is exact.
	Copy any
	// Later, if set, returns the value to show once the case is over, in place of Source.
	Later func() any
	// Call, if set, names a function to wrap Source in. Import is its package, and Wrap is
	// the function itself.
	Call, Import string
	Wrap         func(any) any
	// Picked, if it is not 0, is the value's number in the pool that it was picked from.
	Picked int
	// Any is whether the case failed in the same way with every other value that was tried.
	// AnyFields lists the selectors of the fields for which that holds.
	Any       bool
	AnyFields []string
}

// Evaluate returns a new copy of what the value's source, which must be exact, evaluates to.
func (s Shown) Evaluate(pkg string) any {
	v := gosrc.Copy(s.Copy, pkg)
	if s.Wrap != nil {
		return s.Wrap(v)
	}
	return v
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
	case value.Kind() == reflect.String:
		e.text = value.String()
	case value.Kind() != reflect.Bool:
		e.boxed = v
		return
	case value.Bool():
		bits = 1
	}
	e.SetScalar(ScalarOf[V](), bits)
}

// A Scalar stands for a boolean, integer, floating-point or string type, or for []byte.
type Scalar any

// ScalarOf returns the Scalar for V.
func ScalarOf[V any]() Scalar { return (*V)(nil) }

// SetScalar is [Set] for the bits of an int64, a uint64 or a float64, or for 0 or 1.
func (e *Entry) SetScalar(of Scalar, bits uint64) { e.scalar, e.bits, e.boxed = true, bits, of }

// SetText is [Set] for a string of the given type.
func (e *Entry) SetText(of Scalar, text string) { e.scalar, e.text, e.boxed = true, text, of }

// SetBytes is [Set] for a byte slice with the contents text. The entry does not see later changes to the slice.
func (e *Entry) SetBytes(of Scalar, text string, isNil bool) {
	e.SetText(of, text)
	if !isNil {
		e.bits = 1
	}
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
	case v.Kind() == reflect.String:
		v.SetString(e.text)
	case v.Kind() == reflect.Bool:
		v.SetBool(e.bits == 1)
	case e.bits == 1:
		v.SetBytes([]byte(e.text))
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
		shown.Copy = shown.Later()
		shown.Source = gosrc.Of(shown.Copy, pkg)
	}
	return shown
}

// Count returns how many entries are of the given kind.
func Count(entries []Entry, kind Kind) (n int) {
	for i := range entries {
		if entries[i].Kind == kind {
			n++
		}
	}
	return n
}

// AppendSection appends entries to dst at the given depth, under a heading unless title is "".
func AppendSection(dst []Entry, title string, entries []Entry, depth uint8) []Entry {
	if title != "" && len(entries) > 0 {
		dst = append(dst, Entry{Kind: Section, Depth: depth, Text: title})
		depth++
	}
	dst = slices.Grow(dst, len(entries))
	for _, e := range entries {
		e.Depth += depth
		dst = append(dst, e)
	}
	return dst
}

// CopySites gives each draw of entries the place of the draw that was made from the same
// choices in replayed, which is a captured replay of the same case.
func CopySites(entries, replayed []Entry) {
	sites := map[Span][]*stack.Frame{}
	for _, e := range replayed {
		if e.Kind == Draw || e.Kind == Loop {
			sites[e.Span] = append(sites[e.Span], e.Site)
		}
	}
	for i := range entries {
		e := &entries[i]
		if same := sites[e.Span]; (e.Kind == Draw || e.Kind == Loop) && len(same) > 0 {
			e.Site, sites[e.Span] = same[0], same[1:]
		}
	}
}
