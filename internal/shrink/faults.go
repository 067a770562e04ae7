package shrink

import "github.com/purehegel/purehegel/internal/choice"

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
