package shrink

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// This file has the passes for injected faults. Each call that could go wrong makes a choice, so a fault
// keeps to its call only if those before it are deleted along with the data that led to them.

// earlierCalls returns the spans of the calls from start on that come before the last fault.
func earlierCalls(r *choice.Record, start int) (calls []choice.Span) {
	count := 0
	for _, span := range r.Spans {
		if int(span.Start) < start || span.Start == span.End || r.Choices[span.Start].Role != choice.Mishap {
			continue
		}
		if len(calls) > 0 && calls[len(calls)-1].Start == span.Start {
			calls = calls[:len(calls)-1] // That span is not the call's own, but holds it.
		}
		if r.Choices[span.Start].Bool() {
			count = len(calls)
		}
		calls = append(calls, span)
	}
	return calls[:count]
}

// without returns r without some spans, which are in order and do not overlap.
func without(r *choice.Record, spans []choice.Span) *choice.Record {
	kept, end := &choice.Record{Forks: r.Forks}, int32(0)
	for _, span := range spans {
		kept.Choices = append(kept.Choices, r.Choices[end:span.Start]...)
		end = span.End
	}
	kept.Choices = append(kept.Choices, r.Choices[end:]...)
	return kept
}

// advanceFaults deletes calls, so that faults move to earlier ones and needless retries go.
func advanceFaults(s *shrinker) {
	count := func() int { return len(earlierCalls(s.current(), 0)) }
	s.inRuns(count, true, func(start, end int) bool {
		return s.try(without(s.current(), earlierCalls(s.current(), 0)[start:end]))
	})
}

// deleteWithCalls deletes an element together with the first few later calls.
func deleteWithCalls(s *shrinker, l *list) {
	const mostCalls = 4
	if l.counted || !s.isShort() {
		return
	}
	s.each(func() int { return len(l.parts) }, func(i int) {
		r, p := l.record, l.parts[i]
		calls := earlierCalls(r, l.parts[len(l.parts)-1].end)
		for n := 1; n <= min(len(calls), mostCalls); n++ {
			if s.try(without(r, calls[:n]).Replace(p.start, p.end)) {
				l.update(s)
				return
			}
		}
	})
}

// countCalls returns how many calls in r and its forks went wrong, or how many went right.
func countCalls(r *choice.Record, wrong bool) (n int) {
	for i := range r.Choices {
		if c := &r.Choices[i]; c.Role == choice.Mishap && c.Bool() == wrong {
			n++
		}
	}
	for _, fork := range r.Forks {
		n += countCalls(fork, wrong)
	}
	return n
}

// Limit returns how many choices a candidate may make, if r is the best case so far.
func Limit(r *choice.Record) int {
	const furtherCalls = 10_000
	if countCalls(r, true) > 0 {
		return r.Len() + furtherCalls
	}
	return max(r.Len(), 1)
}

// removeFaults makes each call go right. If faults follow, it also allows for a few calls that were not made before.
func removeFaults(s *shrinker) {
	const mostCalls = 8
	for at := 0; at < len(s.current().Choices) && !s.stop(); at++ {
		r := s.current()
		right := r.Choices[at]
		if right.Role != choice.Mishap || !right.Bool() {
			continue
		}
		right.Bits = 0
		end := min(at+3, len(r.Choices)) // The kind and the bytes follow.
		for n := 1; n <= mostCalls; n++ {
			if s.try(r.Replace(at, end, slices.Repeat([]choice.Choice{right}, n)...)) || !s.isShort() {
				break
			}
		}
	}
}
