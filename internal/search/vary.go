package search

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// vary returns a copy of record with one small change, and with holes where new choices are
// needed. record has at least one choice. donor is another record of the same property, or
// the same one, from which a part may be copied.
func vary(s *style, record, donor *choice.Record) *choice.Record {
	base := &choice.Record{Choices: slices.Clone(record.Choices), Spans: record.Spans, Forks: record.Forks}
	// The loose values after the last structure are mostly the arguments that go with it. They
	// are made anew, so that they can be related to the changed structure.
	end := 0
	for _, span := range record.Spans {
		end = max(end, int(span.End))
	}
	if end > 0 && !s.oneIn(8) {
		base.Choices = base.Choices[:end]
	}
	const tries = 4
	for range tries {
		var varied *choice.Record
		switch roll := s.below(16); {
		case roll < 7:
			varied = otherBranch(s, base)
		case roll < 10:
			varied = flipBooleans(s, base)
		case roll < 12:
			varied = copySpan(s, base, donor)
		case roll < 13:
			varied = remakeSpan(s, base)
		default:
			varied = changeValue(s, base)
		}
		if varied != nil {
			return varied
		}
	}
	at := s.below(len(base.Choices))
	return base.Replace(at, at+1, choice.OneHole())
}

// find returns the index of a random choice that is wanted, or -1 if there is none.
func find(s *style, choices []choice.Choice, wanted func(*choice.Choice) bool) int {
	count := 0
	for i := range choices {
		if !choices[i].Forced && wanted(&choices[i]) {
			count++
		}
	}
	if count == 0 {
		return -1
	}
	skip := s.below(count)
	for i := range choices {
		if !choices[i].Forced && wanted(&choices[i]) {
			if skip == 0 {
				return i
			}
			skip--
		}
	}
	return -1
}

// otherBranch grows the structure where it ended, or takes another alternative somewhere.
func otherBranch(s *style, r *choice.Record) *choice.Record {
	at := find(s, r.Choices, func(c *choice.Choice) bool { return c.Role == choice.Branch || c.Role == choice.More && !c.Bool() })
	if at < 0 {
		return nil
	}
	span, inSpan := r.Innermost(at)
	switch {
	case !inSpan:
		return nil
	case r.Choices[at].Role == choice.Branch:
		return r.Replace(at, int(span.End), choice.SpanHole(span.Depth))
	}
	// An element of a collection is followed by another choice of whether to go on, and a leaf
	// of a tree is not.
	grown := []choice.Choice{choice.OfBool(true), choice.SpanHole(span.Depth)}
	if span.IsElement() {
		grown = append(grown, choice.OfBool(false))
	}
	return r.Replace(at, int(span.End), grown...)
}

// flipBooleans changes up to three booleans, since a condition often ties several together.
func flipBooleans(s *style, r *choice.Record) *choice.Record {
	for left := 1 + s.below(3); left > 0; left-- {
		at := find(s, r.Choices, func(c *choice.Choice) bool { return c.Kind == choice.Boolean && c.Role == choice.Value })
		if at < 0 {
			return nil
		}
		r.Choices[at].Bits ^= 1
	}
	return r
}

// changeValue replaces one value by a new one, or by one that is close to another of the case.
func changeValue(s *style, r *choice.Record) *choice.Record {
	at := find(s, r.Choices, func(c *choice.Choice) bool {
		return c.Kind != choice.Boolean && c.Kind != choice.Fork && c.Role != choice.Branch
	})
	if at < 0 {
		return nil
	}
	other, ok := pickEarlier(s, r.Choices, choice.Integer)
	if r.Choices[at].Kind == choice.Integer && ok && s.oneIn(2) {
		r.Choices[at] = choice.OfInt(int64(other.Bits) + s.nudge())
	} else {
		r.Choices[at] = choice.OneHole()
	}
	return r
}

// remakeSpan replaces one compound value by a new one.
func remakeSpan(s *style, r *choice.Record) *choice.Record {
	if len(r.Spans) == 0 {
		return nil
	}
	span := pick(s, r.Spans)
	if span.Start == span.End {
		return nil
	}
	return r.Replace(int(span.Start), int(span.End), choice.SpanHole(span.Depth))
}

// copySpan replaces one compound value by another of the same sort from donor.
func copySpan(s *style, r, donor *choice.Record) *choice.Record {
	if len(r.Spans) == 0 || len(donor.Spans) == 0 || len(donor.Forks) > 0 {
		return nil
	}
	to := pick(s, r.Spans)
	const tries = 4
	for range tries {
		if from := pick(s, donor.Spans); from.Label == to.Label && from.End-from.Start > 1 {
			return r.Replace(int(to.Start), int(to.End), donor.Choices[from.Start:from.End]...)
		}
	}
	return nil
}
