package search

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// An edit changes r, and leaves holes where new choices are needed. It may copy from donor. It
// returns nil if r has nothing that it can change.
type edit func(s *style, r, donor *choice.Record) *choice.Record

// edits has otherBranch twice, because only that one makes a case grow by a small step.
var edits = [...]edit{otherBranch, otherBranch, flipBooleans, copySpan, wrapSpan, remakeSpan, changeValue}

// vary returns a copy of record with one small change, which is made by first if that is possible.
// record has at least one choice. donor is another record of the same property, or the same one.
func vary(s *style, first edit, record, donor *choice.Record) *choice.Record {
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
	for i, change := 0, first; i < tries; i, change = i+1, pick(s, edits[:]) {
		if varied := change(s, base, donor); varied != nil {
			return varied
		}
	}
	at := s.below(len(base.Choices))
	return base.Replace(at, at+1, choice.OneHole())
}

// removeIntegers puts a hole in the place of each integer of r that is a value.
func removeIntegers(r *choice.Record) {
	for i := range r.Choices {
		if c := &r.Choices[i]; c.Kind == choice.Integer && c.Role == choice.Value {
			*c = choice.OneHole()
		}
	}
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
func otherBranch(s *style, r, _ *choice.Record) *choice.Record {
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
func flipBooleans(s *style, r, _ *choice.Record) *choice.Record {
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
func changeValue(s *style, r, _ *choice.Record) *choice.Record {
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
func remakeSpan(s *style, r, _ *choice.Record) *choice.Record {
	if len(r.Spans) == 0 {
		return nil
	}
	span := pick(s, r.Spans)
	if span.Start == span.End {
		return nil
	}
	return r.Replace(int(span.Start), int(span.End), choice.SpanHole(span.Depth))
}

// wrapSpan puts one compound value in the place of a part of a larger one of the same sort from
// donor, and the result in the place of the first.
func wrapSpan(s *style, r, donor *choice.Record) *choice.Record {
	if len(r.Spans) == 0 || len(donor.Spans) < 2 || len(donor.Forks) > 0 {
		return nil
	}
	const tries = 8
	for range tries {
		to, at := pick(s, r.Spans), s.below(len(donor.Spans))
		inner := donor.Spans[at]
		if inner.Label != to.Label {
			continue
		}
		for _, outer := range slices.Backward(donor.Spans[:at]) {
			if outer.Label == to.Label && outer.End >= inner.End && outer.Depth < inner.Depth && s.oneIn(2) {
				wrapped := slices.Concat(donor.Choices[outer.Start:inner.Start], r.Choices[to.Start:to.End], donor.Choices[inner.End:outer.End])
				return r.Replace(int(to.Start), int(to.End), wrapped...)
			}
		}
	}
	return nil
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
