package draw

import (
	"fmt"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Fault is a value in a script that makes one call of the code under test go wrong.
type Fault struct {
	// Kind says what goes wrong.
	Kind string
	// Call counts, from 1, the calls that could have gone wrong since the script's last value.
	Call int
	// Bytes is how many bytes a short read or write still moves.
	Bytes int
}

// A FaultKind is one way in which a call can go wrong.
type FaultKind struct {
	Name string
	// Least and Most bound the bytes of the fault.
	Least, Most int
}

// An Injector decides which calls go wrong, as they are made. Each decision is thus a part of the
// step that makes the call, and is deleted with it.
type Injector struct {
	s    *Stream
	rate float64
}

const faultLabel = 0x6661756c_00000000

// NewInjector returns an injector that draws from s.
func NewInjector(s *Stream) Injector {
	if s.c.Script != nil {
		return Injector{s: s}
	}
	// Code that makes thousands of calls gets far only at a low rate, and retries run out only at a high one.
	rates := [...]float64{0.2, 0.1, 0.5, 0.02, 0.002}
	return Injector{s, rates[s.Index(choice.Tuning, len(rates))]}
}

// Next decides whether a call goes wrong in one of the given ways. If it does, the journal gets
// the sentence that describe returns. Otherwise the result has no Kind.
func (in Injector) Next(describe func(Fault) string, kinds ...FaultKind) Fault {
	s := in.s
	s.mu.Lock()
	if s.state == closed {
		s.refuse()
	}
	if s.state != running {
		s.mu.Unlock()
		return Fault{} // A deferred Flush or Close must be able to finish while the case unwinds.
	}
	s.chances++
	f, start := Fault{Call: s.chances}, int32(len(s.Record.Choices))
	if s.c.Script != nil {
		f = scriptedFault(s, f, kinds)
	} else {
		s.open(faultLabel)
		if s.boolean(choice.Mishap, in.rate, Undecided).Bool() {
			kind := kinds[s.branch(len(kinds), nil, -1)]
			f.Kind, f.Bytes = kind.Name, int(s.integer(choice.Value, uint64(kind.Least), uint64(kind.Most), true, nil).Bits)
		}
		s.close(false)
	}
	if f.Kind != "" {
		s.chances = 0
		e := journal.Entry{Kind: journal.Fault, Span: s.spanFrom(start), Site: stack.Line(), Text: describe(f)}
		journal.Set(&e, f)
		s.add(e)
	}
	s.mu.Unlock()
	return f
}

// Logf adds a line to the journal, such as a correction of the sentence for a fault.
func (in Injector) Logf(format string, args ...any) {
	if in.s.c.Logs {
		in.s.Log(stack.Line(), fmt.Sprintf(format, args...))
	}
}

// scriptedFault takes the script's next value if that is a fault for the call of none. Otherwise it
// returns none. The caller holds the lock, which scriptedFault releases if it unwinds.
func scriptedFault(s *Stream, none Fault, kinds []FaultKind) Fault {
	script := scriptOf(s)
	if len(script.values) == 0 {
		return none
	}
	f, ok := script.values[0].(Fault)
	if !ok || max(f.Call, 1) != none.Call {
		return none
	}
	script.values = script.values[1:]
	if !slices.ContainsFunc(kinds, func(k FaultKind) bool { return k.Name == f.Kind && k.Least <= f.Bytes && f.Bytes <= k.Most }) {
		s.mu.Unlock()
		misfit(s, "this Example has the fault %q with %d bytes, which cannot happen in that call", f.Kind, f.Bytes)
	}
	return f
}
