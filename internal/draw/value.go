package draw

import (
	"net/netip"
	"reflect"
	"slices"
	"time"

	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Look changes how [Value] treats a value. Its zero value changes nothing.
type Look[V any] struct {
	// Name replaces the name of the user's variable.
	Name string
	// Show, if set, says how the value reads.
	Show func(V) *journal.Shown
	// Adopt, if set, gives what to use for a value that came from an explicit example.
	Adopt func(V) V
}

// Value is the body of every Draw method. It returns what generate does, or the next
// value of an explicit example, and enters an outermost draw in the journal.
func Value[V any](s *Stream, look *Look[V], generate func() V) V {
	outermost := s.inside.Add(1) == 1
	defer s.inside.Add(-1)
	if !outermost {
		v := generate()
		if s.c.Capture {
			addInner(s, v, stack.Caller())
		}
		return v
	}
	v, scripted := nextScripted[V](s)
	if !scripted {
		v = generate()
	} else if look != nil && look.Adopt != nil {
		v = look.Adopt(v)
	}
	if look == nil && !s.c.Capture {
		s.lock()
		journal.Set(s.newDraw(), v)
		s.mu.Unlock()
		return v
	}
	e := journal.Entry{Kind: journal.Draw}
	journal.Set(&e, v)
	if look != nil {
		e.Text = look.Name
		if look.Show != nil && s.c.Capture {
			e.Shown = look.Show(v)
		}
	}
	s.addDraw(&e)
	return v
}

// Leaf is [Value] for a generator that only makes primitive draws.
func Leaf[V any](s *Stream, pick func(*Locked) V) V {
	if s.c.Capture { // as an explicit example always is
		return Value(s, nil, func() V { return With(s, pick) })
	}
	s.lock()
	v := pick((*Locked)(s))
	if !s.Generating() {
		journal.Set(s.newDraw(), v)
	}
	s.mu.Unlock()
	return v
}

// newDraw adds an entry for an outermost draw, for the caller to fill in.
func (s *Stream) newDraw() *journal.Entry {
	s.entries = append(s.entries, journal.Entry{Kind: journal.Draw, Depth: s.depth})
	return &s.entries[len(s.entries)-1]
}

func (s *Stream) addDraw(e *journal.Entry) {
	if s.c.Capture {
		if e.Site = stack.Caller(); e.Shown == nil {
			e.Shown = &journal.Shown{Source: gosrc.Of(e.Value(), s.c.Package)}
		}
		if s != &s.c.Root {
			s.c.Unspellable()
		}
	}
	s.lock()
	if s.c.Capture {
		s.dropInnerDraws()
	}
	s.add(*e)
	s.mu.Unlock()
}

// dropInnerDraws forgets the parts of the value that has just been made, unless making it failed.
func (s *Stream) dropInnerDraws() {
	start := len(s.entries)
	for start > 0 && (s.entries[start-1].Kind == journal.InnerDraw || s.entries[start-1].Kind == journal.Log) {
		start--
	}
	if s.c.Outcome() != Failed {
		kept := slices.DeleteFunc(s.entries[start:], func(e journal.Entry) bool { return e.Kind == journal.InnerDraw })
		s.entries = s.entries[:start+len(kept)]
	}
}

// Inner notes a value that a generator is handing to user code, for the report in case
// that code fails.
func Inner[V any](s *Stream, v V) {
	if s.c.Capture {
		addInner(s, v, nil)
	}
}

func addInner[V any](s *Stream, v V, site *stack.Frame) {
	e := journal.Entry{Kind: journal.InnerDraw, Site: site}
	journal.Set(&e, v)
	s.lock()
	s.add(e)
	s.mu.Unlock()
}

// Existing notes that v was chosen, not made. Its identity may matter, and source code
// could only give a copy.
func Existing[V any](s *Stream, v V) V {
	if s.c.Capture && HasIdentity(reflect.ValueOf(v)) {
		s.c.Unspellable()
	}
	return v
}

// HasIdentity reports whether v is or holds a reference that a copy would not equal.
func HasIdentity(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return !v.IsNil() && v.Type() != reflect.TypeFor[*time.Location]()
	case reflect.Interface:
		return HasIdentity(v.Elem())
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() || v.Type() == reflect.TypeFor[netip.Addr]() {
			return false // their pointers are details of a value
		}
		for i := range v.NumField() {
			if HasIdentity(v.Field(i)) {
				return true
			}
		}
	default:
	}
	return false
}
