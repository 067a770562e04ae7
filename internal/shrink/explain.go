package shrink

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
)

// A Free is a draw whose value, or some of whose fields, never changed the failure.
type Free struct {
	Span journal.Span
	// Fields holds selectors such as ".Address.Zip". It is nil if the whole value is free.
	Fields []string
}

// A Variation is what a case did with some of its choices made anew. It is valid until the next one.
type Variation struct {
	// Fails is whether it failed in the same way.
	Fails   bool
	Record  *choice.Record
	Entries []journal.Entry
}

// A Vary replays a candidate, and fills its holes in the nth of many ways. If capture is true, the
// entries show each value. It returns nil once no more executions may be spent.
type Vary func(candidate *choice.Record, nth int, capture bool) *Variation

// A part counts as free after leastTries variations, and gets mostTries if there is time.
const (
	leastTries = 8
	mostTries  = 40
)

// A suspect is some choices of a draw that have not yet been seen to matter.
type suspect struct {
	draw       *explained
	start, end int32
	// whole is whether it is all of its draw, and leaf whether it is one choice.
	whole, leaf bool
	tries       int
	changed     bool            // whether any variation gave it another value
	fields      map[string]bool // the fields that its variations changed
	matters     bool
}

// An explained is one draw.
type explained struct {
	span  journal.Span
	value gosrc.Value
	// hasFields is false if the type of the value rules out that it has any.
	hasFields bool
}

type explainer struct {
	record   *choice.Record
	vary     Vary
	suspects []*suspect
	// captured holds the entries of the case itself, once a draw with fields has been seen to matter.
	captured []journal.Entry
	spent    bool
}

// Explain varies one draw of a failing case at a time. If a draw matters and has fields, it varies
// the parts of that, and sees which fields they change. It returns what never changed the failure.
func Explain(record *choice.Record, entries []journal.Entry, vary Vary) []Free {
	x := &explainer{record: record, vary: vary}
	// The streams are numbered in the order in which they started, which the record shows only for the root's own forks.
	nested := slices.ContainsFunc(record.Forks, func(fork *choice.Record) bool { return len(fork.Forks) > 0 })
	for _, e := range entries {
		if e.Kind == journal.Draw && e.Span.Start < e.Span.End && (e.Span.Stream == 0 || !nested) {
			d := &explained{span: e.Span}
			x.suspects = append(x.suspects, &suspect{draw: d, start: e.Span.Start, end: e.Span.End, whole: true})
			d.hasFields = mayHaveFields(reflect.TypeOf(e.Value()))
		}
	}
	// With more suspects than can each be tried often enough, those that are left after two tries are varied together.
	const fewEnough = 100 / leastTries
	together := true
	for round := 0; round < mostTries && !x.spent; round++ {
		live := slices.DeleteFunc(slices.Clone(x.suspects), func(s *suspect) bool { return s.matters })
		group := slices.DeleteFunc(slices.Clone(live), func(s *suspect) bool { return !s.whole || s.tries < 2 })
		if together && len(live) > fewEnough/2 && len(group) > 1 && x.tryTogether(group) {
			live = slices.DeleteFunc(live, func(s *suspect) bool { return slices.Contains(group, s) })
		} else if len(group) > 1 {
			together = false
		}
		for _, s := range live {
			x.tryAlone(s)
		}
	}
	return x.conclude()
}

func (x *explainer) stream(r *choice.Record, s *suspect) *choice.Record {
	if n := int(s.draw.span.Stream); n > 0 {
		return streamAt(r, []int{n - 1})
	}
	return r
}

// withHoles returns the case with the choices of suspects left open. They are in the order of their draws.
func (x *explainer) withHoles(suspects ...*suspect) *choice.Record {
	edited := x.record
	for _, s := range slices.Backward(suspects) {
		var holes []choice.Choice
		for _, p := range partsOf(x.stream(x.record, s), s.start, s.end, 0) {
			// A value that is made again after being discarded needs only the first hole.
			if !p.Discarded {
				holes = append(holes, choice.SpanHole(p.Depth))
			}
		}
		var path []int
		if n := int(s.draw.span.Stream); n > 0 {
			path = []int{n - 1}
		}
		edited = replaceAt(edited, path, streamAt(edited, path).Replace(int(s.start), int(s.end), holes...))
	}
	return edited
}

// partsOf divides the choices from start up to end into the outermost spans that are deeper than
// depth, and single choices between them. A single choice has the depth 0.
func partsOf(r *choice.Record, start, end, depth int32) (parts []choice.Span) {
	first, _ := slices.BinarySearchFunc(r.Spans, start, func(s choice.Span, start int32) int { return cmp.Compare(s.Start, start) })
	spans := r.Spans[first:]
	for at := start; at < end; at = parts[len(parts)-1].End {
		part := choice.Span{Start: at, End: at + 1}
		for ; len(spans) > 0 && spans[0].Start <= at; spans = spans[1:] {
			// A draw may be all that an iteration of a loop has, but the iteration is not part of it.
			if s := spans[0]; part.Depth == 0 && s.Start == at && at < s.End && s.End <= end && s.Depth > depth && (depth > 0 || !s.IsElement()) {
				part = s
			}
		}
		parts = append(parts, part)
	}
	return parts
}

func (x *explainer) run(candidate *choice.Record, nth int, capture bool) *Variation {
	var v *Variation
	if !x.spent {
		v = x.vary(candidate, nth, capture)
	}
	x.spent = v == nil
	return v
}

func (x *explainer) tryTogether(group []*suspect) bool {
	v := x.run(x.withHoles(group...), group[0].tries, false)
	if v == nil || !v.Fails {
		return false
	}
	for _, s := range group {
		s.tries++
		s.changed = s.changed || v.Record.Len() == x.record.Len() && x.differs(s, v)
	}
	return true
}

func (x *explainer) differs(s *suspect, v *Variation) bool {
	varied := x.stream(v.Record, s).Choices
	return int(s.end) > len(varied) || !slices.EqualFunc(varied[s.start:s.end], x.stream(x.record, s).Choices[s.start:s.end], choice.Choice.Same)
}

func (x *explainer) tryAlone(s *suspect) {
	v := x.run(x.withHoles(s), s.tries, !s.whole)
	if v == nil {
		return
	}
	s.tries++
	s.changed, s.matters = s.changed || x.differs(s, v), !v.Fails
	switch {
	case !s.whole:
		x.noteFields(s, v)
	case s.matters && s.draw.hasFields:
		x.addParts(s)
	}
}

func (x *explainer) conclude() (free []Free) {
	for _, s := range x.suspects {
		if s.matters || s.tries < leastTries || !s.changed {
			continue
		}
		if s.whole {
			free = append(free, Free{Span: s.draw.span})
		} else if fields := x.freeFields(s); len(fields) > 0 {
			i := slices.IndexFunc(free, func(f Free) bool { return f.Span == s.draw.span })
			if i < 0 {
				i, free = len(free), append(free, Free{Span: s.draw.span})
			}
			free[i].Fields = addFields(free[i].Fields, fields)
		}
	}
	return free
}
