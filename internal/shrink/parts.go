package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A part is one element of a collection, or one step of a machine.
type part struct{ start, end int }

// A list is the parts of one collection or machine, which follow one another.
type list struct {
	parts []part
	// counted is whether no choices say where the list ends, so that its length is fixed or
	// comes from an earlier number.
	counted bool
}

// listAt returns the list that is directly inside the span at index i. An index of -1 stands
// for the whole record.
func listAt(r *choice.Record, i int) list {
	outer := choice.Span{End: int32(len(r.Choices))}
	if i >= len(r.Spans) {
		return list{}
	} else if i >= 0 {
		outer = r.Spans[i]
	}
	var marked, all []part
	add := func(start, end int, isElement bool) {
		all = append(all, part{start, end})
		if isElement && r.Choices[start].Bool() {
			marked = append(marked, part{start, end})
		}
	}
	at := int(outer.Start)
	// addLoose adds the choices up to end that are in no inner span.
	addLoose := func(end int) {
		for ; at < end; at++ {
			if c := r.Choices[at]; c.Role == choice.More && c.Bool() && at+1 < end {
				add(at, at+2, true)
				at++
			} else {
				add(at, at+1, false)
			}
		}
	}
	for _, span := range descendants(r, i) {
		if span.Depth == outer.Depth+1 && span.Start < span.End {
			addLoose(int(span.Start))
			add(int(span.Start), int(span.End), isElement(r, span))
			at = int(span.End)
		}
	}
	addLoose(int(outer.End))
	if len(marked) > 0 {
		return list{parts: marked}
	}
	return list{parts: all, counted: true}
}

// deleteParts deletes runs of elements and steps.
func deleteParts(s *shrinker) {
	for i := -1; i < len(s.current().Spans) && !s.stop(); i++ {
		r := s.current()
		l := listAt(r, i)
		if len(l.parts) == 0 || l.counted && countOf(r, l, i) < 0 {
			continue
		}
		count := func() int {
			if s.current() != r {
				r = s.current()
				l = listAt(r, i)
			}
			return len(l.parts)
		}
		s.inRuns(count, true, func(start, end int) bool { return deleteRun(s, r, l, i, start, end) })
	}
}

// countOf returns the index of the number that says how long the list in span i is, or -1.
// That is the nearest earlier one that equals its length. A loop over a drawn count has no
// span, so its count is the list's own first part.
func countOf(r *choice.Record, l list, i int) int {
	const nearby = 8
	first := l.parts[0].start
	if isCount(r.Choices[first], len(l.parts)-1) && l.parts[0].end == first+1 && len(l.parts) > 1 && i < 0 {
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
func deleteRun(s *shrinker, r *choice.Record, l list, span, start, end int) bool {
	from, to, n := l.parts[start].start, l.parts[end-1].end, uint64(end-start)
	if n == 1 && start > 0 && slices.Equal(r.Choices[l.parts[start-1].start:l.parts[start-1].end], r.Choices[from:to]) {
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
		count := countOf(r, l, span)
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
