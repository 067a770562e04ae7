package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A part is one element of a collection, or one step of a machine.
type part struct {
	start, end int
	// label and depth are those of its span. They are 0 if it has none.
	label uint64
	depth int32
}

// A list is the parts of one collection or machine, which follow one another.
type list struct {
	record *choice.Record
	span   int // the index of the span that it is directly in, or -1
	parts  []part
	// counted is whether no choices say where the list ends, so that its length is fixed or
	// comes from an earlier number.
	counted bool
}

// listAt returns the list that is directly inside the span at index i. An index of -1 stands
// for the whole record.
func listAt(r *choice.Record, i int) list {
	outer := choice.Span{End: int32(len(r.Choices))}
	if i >= len(r.Spans) {
		return list{record: r, span: i}
	} else if i >= 0 {
		outer = r.Spans[i]
	}
	var marked, all []part
	add := func(p part, isElement bool) {
		all = append(all, p)
		if isElement && r.Choices[p.start].Bool() {
			marked = append(marked, p)
		}
	}
	at := int(outer.Start)
	// addLoose adds the choices up to end that are in no inner span.
	addLoose := func(end int) {
		for ; at < end; at++ {
			if c := r.Choices[at]; c.Role == choice.More && c.Bool() && at+1 < end {
				add(part{start: at, end: at + 2}, true)
				at++
			} else {
				add(part{start: at, end: at + 1}, false)
			}
		}
	}
	for _, span := range descendants(r, i) {
		if span.Depth == outer.Depth+1 && span.Start < span.End {
			addLoose(int(span.Start))
			add(part{int(span.Start), int(span.End), span.Label, span.Depth}, isElement(r, span))
			at = int(span.End)
		}
	}
	addLoose(int(outer.End))
	if len(marked) > 0 {
		return list{r, i, marked, false}
	}
	return list{r, i, all, true}
}

// update reads the list again after an improvement. It returns true.
func (l *list) update(s *shrinker) bool {
	counted := l.counted
	if *l = listAt(s.current(), l.span); l.counted != counted {
		l.parts = nil // Its last element is gone, or its span now holds something else.
	}
	return true
}

func (l *list) choices(i int) []choice.Choice {
	return l.record.Choices[l.parts[i].start:l.parts[i].end]
}

func (l *list) same(i, j int) bool {
	return slices.EqualFunc(l.choices(i), l.choices(j), choice.Choice.Same)
}

// eachList runs a pass on every list of the current stream.
func (s *shrinker) eachList(pass func(*shrinker, *list)) {
	s.each(func() int { return len(s.current().Spans) + 1 }, func(i int) {
		if l := listAt(s.current(), i-1); len(l.parts) > 0 {
			pass(s, &l)
		}
	})
}

// deleteParts deletes runs of elements and steps.
func deleteParts(s *shrinker, l *list) {
	if !l.counted || countOf(l) >= 0 {
		s.inRuns(func() int { return len(l.parts) }, true, func(start, end int) bool { return deleteRun(s, l, start, end) && l.update(s) })
	}
}

// countOf returns the index of the number that says how long a list is, or -1.
// That is the nearest earlier one that equals its length. A loop over a drawn count has no
// span, so its count is the list's own first part.
func countOf(l *list) int {
	const nearby = 8
	r, first := l.record, l.parts[0].start
	if isCount(r.Choices[first], len(l.parts)-1) && l.parts[0].end == first+1 && len(l.parts) > 1 && l.span < 0 {
		return first
	}
	for at := first - 1; at >= max(first-nearby, 0); at-- {
		if isCount(r.Choices[at], len(l.parts)) {
			return at
		}
	}
	return -1
}

func isCount(c choice.Choice, n int) bool {
	return c.Kind == choice.Integer && c.Role == choice.Value && c.Bits == uint64(n)
}

// deleteRun tries to delete the parts from start up to end. Other numbers may refer to parts
// by their position or count them, so it also tries lowering those.
func deleteRun(s *shrinker, l *list, start, end int) bool {
	r, from, to, n := l.record, l.parts[start].start, l.parts[end-1].end, uint64(end-start)
	if n == 1 && start > 0 && l.same(start-1, start) {
		return false // Deleting the equal part before this one has been tried.
	}
	lowered := func(lower func(at int, c choice.Choice) bool) bool {
		edited, changed := &choice.Record{Choices: slices.Clone(r.Choices), Forks: r.Forks}, false
		for at, c := range r.Choices {
			if (at < from || at >= to) && c.Kind == choice.Integer && !c.Negative && c.Bits >= n && lower(at, c) {
				edited.Choices[at].Bits -= n
				changed = true
			}
		}
		edited.Choices = slices.Delete(edited.Choices, from, to)
		return changed && s.try(edited)
	}
	if l.counted {
		count := countOf(l)
		return lowered(func(at int, _ choice.Choice) bool { return at == count })
	}
	if s.try(r.Replace(from, to)) {
		return true
	}
	if n > 1 {
		return false
	}
	// The deleted step may have added a value to a pool.
	if lowered(func(at int, c choice.Choice) bool { return at >= to && c.Role == choice.Pick }) {
		return true
	}
	// The numbers in the list or after it may be indexes into it, or its length.
	const short = 16
	return len(l.parts) <= short && lowered(func(at int, c choice.Choice) bool {
		return at >= l.parts[0].start && c.Role == choice.Value && c.Bits > uint64(start) && c.Bits <= uint64(len(l.parts))
	})
}
