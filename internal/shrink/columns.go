package shrink

import (
	"cmp"
	"maps"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A column is the places of values that play the same part in different elements or steps, such
// as the keys of a map. What works for one of them often works for all, which takes one try.
type column []int

// columnsOf returns the columns of r that have several places, in the order of their first.
func columnsOf(r *choice.Record) (columns []column) {
	// A value is known by the span that it is directly in, the alternative that this took, and
	// the number of values before it since that span began or last went on.
	type key struct {
		label, branch uint64
		nth           int
		kind          choice.Kind
	}
	type open struct {
		key
		end int32
	}
	indexes, stack, spans := map[key]int{}, []open{{end: int32(len(r.Choices))}}, r.Spans
	for at, c := range r.Choices {
		for stack[len(stack)-1].end <= int32(at) {
			stack = stack[:len(stack)-1]
		}
		for ; len(spans) > 0 && spans[0].Start <= int32(at); spans = spans[1:] {
			if outer := &stack[len(stack)-1]; spans[0].End > int32(at) {
				inner := open{key{label: spans[0].Label}, spans[0].End}
				if len(stack) > 1 && !spans[0].IsElement() {
					inner.label += 31 * (outer.label + outer.branch<<8 + uint64(outer.nth)<<20)
					outer.nth++
				}
				stack = append(stack, inner)
			}
		}
		k := &stack[len(stack)-1].key
		switch {
		case c.Role == choice.More:
			k.nth = 0
		case c.Role == choice.Branch:
			k.branch = k.branch*31 + c.Bits + 1
		case c.Kind != choice.Fork && c.Role != choice.Sentence:
			k.kind = c.Kind
			if _, ok := indexes[*k]; !ok {
				indexes[*k], columns = len(columns), append(columns, nil)
			}
			columns[indexes[*k]] = append(columns[indexes[*k]], at)
			// The values of a long list of fixed length have nothing between them.
			const mostFields = 8
			if len(stack) > 1 {
				k.nth = min(k.nth+1, mostFields)
			}
		}
	}
	return slices.DeleteFunc(columns, func(c column) bool { return len(c) < 2 })
}

// simplifyColumns gives all the values of a column the simplest value, or the same one, or the
// simplest that keep them equal and unequal as they are.
func simplifyColumns(s *shrinker) {
	var r *choice.Record
	var columns []column
	count := func() int {
		if r == nil || len(r.Choices) != len(s.current().Choices) {
			columns = columnsOf(s.current())
		}
		r = s.current()
		return len(columns)
	}
	s.each(count, func(i int) { simplifyColumn(s, columns[i]) })
}

func simplifyColumn(s *shrinker, places column) {
	r := s.current()
	try := func(value func(at int) choice.Choice) bool {
		edited := s.current().Editable()
		if len(edited.Choices) != len(r.Choices) {
			return true // The places have moved. The next round goes on from here.
		}
		for _, at := range places {
			edited.Choices[at] = value(at)
		}
		return s.try(edited)
	}
	if !slices.ContainsFunc(places, func(at int) bool { return isNotSimplest(r.Choices[at]) }) ||
		try(func(int) choice.Choice { return choice.OneHole() }) || r.Choices[places[0]].Kind == choice.Boolean {
		return
	}
	ranks := map[choice.Choice]int{}
	valueAt := func(at int) choice.Choice {
		c := r.Choices[at]
		c.Least = false
		return c
	}
	for _, at := range places {
		if _, seen := ranks[valueAt(at)]; !seen {
			ranks[valueAt(at)] = len(ranks)
		}
	}
	if len(ranks) > 1 && try(func(at int) choice.Choice { return choice.RankHole(ranks[valueAt(at)]) }) {
		s.ranked = true
		return
	}
	if r.Choices[places[0]].Kind == choice.Integer && len(ranks) > 1 {
		// Small numbers in the same order keep the shape of a sorted list or a search tree.
		sorted := slices.SortedFunc(maps.Keys(ranks), func(a, b choice.Choice) int {
			return cmp.Or(compareBools(b.Negative, a.Negative), cmp.Compare(a.Bits, b.Bits))
		})
		for i, c := range sorted {
			ranks[c] = i
		}
		if try(func(at int) choice.Choice { return choice.OfInt(int64(ranks[valueAt(at)])) }) {
			return
		}
	}
	const many = 8
	if len(places) >= many {
		least := valueAt(slices.MinFunc(places, func(a, b int) int { return compareChoices(r.Choices[a], r.Choices[b]) }))
		first := valueAt(places[0])
		if len(ranks) == 1 || try(func(int) choice.Choice { return least }) || try(func(int) choice.Choice { return first }) {
			lower(slot{s, places})
		}
	}
}

// forgetRanks lets the passes lower the values that were made the simplest different ones, since they
// may not all have to differ. It reports whether there are any. In a long case that would take too many tries.
func forgetRanks(s *shrinker) bool {
	if !s.ranked || !s.isShort() {
		return false
	}
	s.ranked, s.whole = false, unmarked(s.whole)
	return true
}

func unmarked(r *choice.Record) *choice.Record {
	edited := &choice.Record{Choices: slices.Clone(r.Choices), Spans: r.Spans}
	for at := range edited.Choices {
		if c := &edited.Choices[at]; c.Kind != choice.Integer {
			c.Least = false
		}
	}
	for _, fork := range r.Forks {
		edited.Forks = append(edited.Forks, unmarked(fork))
	}
	return edited
}
