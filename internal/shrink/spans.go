package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// removeDiscarded deletes every span whose value was not used.
func removeDiscarded(s *shrinker) {
	r := s.current()
	var discarded []choice.Span
	for _, span := range r.Spans {
		if span.Discarded && (discarded == nil || span.Start >= discarded[len(discarded)-1].End) {
			discarded = append(discarded, span)
		}
	}
	if discarded != nil {
		s.try(without(r, discarded))
	}
}

// descendants returns the spans inside the one at index i. An index of -1 stands for the whole record.
func descendants(r *choice.Record, i int) []choice.Span {
	if i < 0 {
		return r.Spans
	}
	end := i + 1
	for end < len(r.Spans) && r.Spans[end].Depth > r.Spans[i].Depth {
		end++
	}
	return r.Spans[i+1 : end]
}

// hoistSpans replaces a value by one of the same sort inside it, such as a tree by a subtree.
func hoistSpans(s *shrinker) {
	s.eachSpan(func(i int) {
		for i < len(s.current().Spans) && hoist(s, i) {
		}
	})
}

func hoist(s *shrinker, i int) bool {
	r := s.current()
	outer, end := r.Spans[i], int32(0)
	for _, inner := range descendants(r, i) {
		// Only the nearest are tried. Those inside them get their turn later.
		if inner.Label != outer.Label || inner.Start < end || inner.End-inner.Start == outer.End-outer.Start {
			continue
		}
		end = inner.End
		if s.try(r.Replace(int(outer.Start), int(outer.End), r.Choices[inner.Start:inner.End]...)) {
			return true
		}
	}
	return false
}

// simplifySpans replaces a compound value by the simplest of its sort.
func simplifySpans(s *shrinker) {
	s.eachSpan(func(i int) {
		r := s.current()
		span := r.Spans[i]
		// An element or a step is left to deleteParts, since its simplest form ends its collection.
		if (span.End-span.Start > 2 || span.End > span.Start && r.Choices[span.Start].Role == choice.More) && !isElement(r, span) &&
			slices.ContainsFunc(r.Choices[span.Start:span.End], isNotSimplest) {
			s.try(r.Replace(int(span.Start), int(span.End), choice.SpanHole(span.Depth)))
		}
	})
}

// isElement reports whether a span is an element or a step that starts with the choice to have it.
func isElement(r *choice.Record, span choice.Span) bool {
	return span.IsElement() && span.Start < span.End && r.Choices[span.Start].Role == choice.More
}
