package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// This file has the passes that change a list in other ways than by deleting one run of its parts.

// cutLongList shortens a long list in a few tries, where deleting its parts one by one would take
// a try for each.
func cutLongList(s *shrinker, l *list) {
	const long = 32
	if l.counted || len(l.parts) <= long {
		return
	}
	// keep tries the list with only the parts that with returns for each index.
	keep := func(with func(i int) []choice.Choice) bool {
		var kept []choice.Choice
		for i := range l.parts {
			kept = append(kept, with(i)...)
		}
		return s.try(l.record.Replace(l.parts[0].start, l.parts[len(l.parts)-1].end, kept...)) && l.update(s)
	}
	truncate := func() {
		leastAccepted(uint64(len(l.parts)), func(n uint64) bool {
			return int(n) >= len(l.parts) || s.try(l.record.Replace(l.parts[n].start, l.parts[len(l.parts)-1].end)) && l.update(s)
		})
	}
	truncate()
	// The steps of some rule may all be needless.
	const mostRules = 32
	for rule := uint64(0); rule < mostRules && len(l.parts) > long; rule++ {
		isOfRule := func(p part) bool {
			return p.end-p.start > 1 && l.record.Choices[p.start+1].Role == choice.Branch && l.record.Choices[p.start+1].Bits == rule
		}
		if slices.ContainsFunc(l.parts, isOfRule) {
			keep(func(i int) []choice.Choice { return unless(isOfRule(l.parts[i]), l.choices(i)) })
		}
	}
	if len(l.parts) <= long {
		return
	}
	truncate()
	simplifyParts(s, l)
	// The last part is needed, so copies of it may do for all the others that are.
	if len(l.parts) > long && keep(func(i int) []choice.Choice { return unless(i == 0, l.choices(len(l.parts)-1)) }) {
		truncate()
	}
}

func unless(omit bool, choices []choice.Choice) []choice.Choice {
	if omit {
		return nil
	}
	return choices
}

// simplifyParts replaces runs of elements or steps by the simplest one. That also tries another
// rule or alternative, whose draws may differ.
func simplifyParts(s *shrinker, l *list) {
	if l.counted {
		return
	}
	// Where only some parts of a long list can change, the passes on columns take fewer tries.
	tries := 0
	const mostTries = 40
	s.inRuns(func() int { return len(l.parts) }, false, func(start, end int) bool {
		var simplest []choice.Choice
		changes := false
		for i, p := range l.parts[start:end] {
			simplest = append(simplest, choice.OfBool(true), choice.SpanHole(p.depth))
			changes = changes || slices.ContainsFunc(l.choices(start + i)[1:], isNotSimplest)
		}
		if !changes || tries >= mostTries {
			return true
		}
		tries++
		return s.try(l.record.Replace(l.parts[start].start, l.parts[end-1].end, simplest...)) && l.update(s)
	})
}

// deleteTogether deletes two parts at once, such as a step and the one that undoes it.
func deleteTogether(s *shrinker, l *list) {
	const short = 12
	if l.counted {
		return
	}
	s.each(func() int { return len(l.parts) - 1 }, func(i int) {
		for j := i + 1; j < len(l.parts) && (j <= i+2 || len(l.parts) <= short); j++ {
			first, second := l.parts[i], l.parts[j]
			if i > 0 && l.same(i-1, i) && l.same(i, j) {
				continue
			}
			if s.try(l.record.Replace(first.start, second.end, l.record.Choices[first.end:second.start]...)) {
				l.update(s)
				return
			}
		}
	})
}

// sortParts puts simpler parts first.
func sortParts(s *shrinker, l *list) {
	compare := func(a, b []choice.Choice) int {
		if slices.ContainsFunc(slices.Concat(a, b), func(c choice.Choice) bool { return c.Kind == choice.Fork }) {
			return 0
		}
		return compareRecords(&choice.Record{Choices: a}, &choice.Record{Choices: b})
	}
	trySorted := func(start, end int) bool {
		var parts [][]choice.Choice
		for i := start; i < end; i++ {
			if p, first := l.parts[i], l.parts[start]; p.label != first.label || l.counted && l.record.Choices[p.start].Kind != l.record.Choices[first.start].Kind {
				return false
			}
			parts = append(parts, l.choices(i))
		}
		if slices.IsSortedFunc(parts, compare) {
			return false
		}
		slices.SortStableFunc(parts, compare)
		return s.try(l.record.Replace(l.parts[start].start, l.parts[end-1].end, slices.Concat(parts...)...)) && l.update(s)
	}
	const short = 32
	if !trySorted(0, len(l.parts)) && len(l.parts) <= short {
		s.each(func() int { return len(l.parts) - 1 }, func(i int) { trySorted(i, i+2) })
	}
}

// joinLists deletes the end of one list and the start of the next, which makes them one.
func joinLists(s *shrinker) {
	s.eachChoice(func(at int) {
		for r := s.current(); at+1 < len(r.Choices); r = s.current() {
			end, next := r.Choices[at], r.Choices[at+1]
			if end.Role != choice.More || end.Bool() || next.Role != choice.More || !next.Bool() ||
				!s.try(r.Replace(at, at+2)) && !s.try(r.Replace(at, at+1)) {
				return
			}
		}
	})
}

// deleteIterations deletes from a true boolean up to the next boolean, which is one iteration of a
// loop that draws whether to go on.
func deleteIterations(s *shrinker) {
	isCoin := func(c choice.Choice) bool { return c.Kind == choice.Boolean && c.Role == choice.Value && !c.Forced }
	s.eachChoice(func(at int) {
		for r := s.current(); at < len(r.Choices) && isCoin(r.Choices[at]) && r.Choices[at].Bool(); r = s.current() {
			if length := slices.IndexFunc(r.Choices[at+1:], isCoin); length < 0 || !s.try(r.Replace(at, at+1+length)) {
				return
			}
		}
	})
}
