package choice

import "slices"

// MaxChoices is the most choices that one goroutine of a case may make, unless the user
// lifts the limit. It is the same as the engine's.
const MaxChoices = 1 << 20

// A Record is the choices that one goroutine made in one case.
type Record struct {
	Choices []Choice
	// Spans are in the order in which they started, so a span precedes those inside it.
	// A record that was edited or decoded has none until it has been replayed.
	Spans []Span
	// Forks are the records of the goroutines that this one started.
	Forks []*Record
}

// A Span is the choices from Start up to End, which together made one value.
type Span struct {
	// Label is odd for an element of a collection or a step, which can be deleted, and otherwise even.
	Label      uint64
	Start, End int32
	// Depth is 1 for a span that is inside no other.
	Depth     int32
	Discarded bool
}

// IsElement reports whether the span is an element of a collection or a step of a machine.
func (s Span) IsElement() bool { return s.Label%2 == 1 }

// Reset empties r, and keeps its memory for reuse.
func (r *Record) Reset() { r.Choices, r.Spans, r.Forks = r.Choices[:0], r.Spans[:0], nil }

// Clone returns a copy that is not affected by reusing r. Forks are never reused, so they are shared.
func (r *Record) Clone() *Record {
	return &Record{slices.Clone(r.Choices), slices.Clone(r.Spans), r.Forks}
}

// CopyFrom is Clone into r, whose memory it uses again.
func (r *Record) CopyFrom(from *Record) {
	r.Choices, r.Spans, r.Forks = append(r.Choices[:0], from.Choices...), append(r.Spans[:0], from.Spans...), from.Forks
}

// Len returns the number of choices in r and all its forks.
func (r *Record) Len() int {
	n := len(r.Choices)
	for _, fork := range r.Forks {
		n += fork.Len()
	}
	return n
}

// DataLen returns the number of bytes in the strings, byte slices and big numbers of r and all
// its forks. It leaves out the sentences of grammars.
func (r *Record) DataLen() (n int) {
	for i := range r.Choices {
		if r.Choices[i].Role != Sentence {
			n += len(r.Choices[i].Data)
		}
	}
	for _, fork := range r.Forks {
		n += fork.DataLen()
	}
	return n
}

// Editable returns a copy of r whose choices can be changed. It has no spans.
func (r *Record) Editable() *Record { return r.Replace(0, 0) }

// Replace returns a new record with the choices from start up to end replaced.
func (r *Record) Replace(start, end int, with ...Choice) *Record {
	return &Record{Choices: slices.Concat(r.Choices[:start], with, r.Choices[end:]), Forks: r.Forks}
}

// ReplaceFork returns a new record with the fork at the given index replaced.
func (r *Record) ReplaceFork(index int, fork *Record) *Record {
	forks := slices.Clone(r.Forks)
	forks[index] = fork
	return &Record{Choices: r.Choices, Spans: r.Spans, Forks: forks}
}

// Innermost returns the deepest span that holds the choice at index, if any span does.
func (r *Record) Innermost(index int) (Span, bool) {
	for _, span := range slices.Backward(r.Spans) {
		if int(span.Start) <= index && index < int(span.End) {
			return span, true
		}
	}
	return Span{}, false
}
