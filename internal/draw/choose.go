package draw

import (
	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
)

// This file asks a stream's source for choices.

// requests holds the latest request of each kind, so that making one allocates nothing. The common
// kinds have their own, in which a draw sets only a few fields.
type requests struct{ boolean, integer, float, bytes, text, other choice.Request }

// choose answers r and records the answer. The caller holds the lock, which choose releases if it unwinds.
func (s *Stream) choose(r *choice.Request) choice.Choice {
	r.Nesting, r.Recursion = uint8(min(s.nesting, 255)), uint8(min(s.recursion, 255))
	r.InTree = s.trees > 0 || s.recursion > 0
	record := &s.Record
	for {
		c, err := s.source.Choose(r, record.Choices)
		if len(record.Choices) >= choice.MaxChoices && !s.c.Unbounded && !s.coasting {
			err = choice.ErrOverrun
		}
		if err != nil {
			s.sourceStopped(err)
			continue
		}
		if !s.coasting {
			c.Role, c.Forced = r.Role, r.Forced
			record.Choices = append(record.Choices, c)
		}
		return c
	}
}

// Choose returns a choice that r allows.
func (s *Stream) Choose(r choice.Request) choice.Choice {
	s.lock()
	s.requests.other = r
	c := s.choose(&s.requests.other)
	s.mu.Unlock()
	return c
}

// A Decision says what is already known of a boolean.
type Decision uint8

// The decisions.
const (
	Undecided Decision = iota
	PlannedNo
	PlannedYes
	ForcedNo
	ForcedYes
)

// Planned returns the decision for a boolean that a planner wants to be value.
func Planned(value bool) Decision {
	if value {
		return PlannedYes
	}
	return PlannedNo
}

// boolean is choose for a Boolean that, if it is undecided, is true with probability p.
func (s *Stream) boolean(role choice.Role, p float64, d Decision) choice.Choice {
	r := &s.requests.boolean
	r.Kind, r.Role, r.Probability = choice.Boolean, role, p
	r.Planned, r.Forced, r.Value = d == PlannedNo || d == PlannedYes, d >= ForcedNo, choice.OfBool(d == PlannedYes || d == ForcedYes).Bits
	return s.choose(r)
}

// integer is choose for an Integer. weights may be nil.
func (s *Stream) integer(role choice.Role, lo, hi uint64, signed bool, weights []float64) choice.Choice {
	r := &s.requests.integer
	r.Kind, r.Role, r.Signed, r.Min, r.Max, r.Weights = choice.Integer, role, signed, lo, hi, weights
	r.Planned, r.Value, s.suggested = s.suggested, s.suggestion, false
	return s.choose(r)
}

// Bool returns true with probability p. The simplest is false.
func (s *Stream) Bool(p float64) bool { return s.BoolAs(nil, p) }

// BoolAs is Bool for a whole draw of the type whole, unless that is nil. See [Stream.IsPlain].
func (s *Stream) BoolAs(whole journal.Scalar, p float64) bool {
	s.lock()
	return s.finish(whole, s.boolean(choice.Value, p, Undecided).Bits) != 0
}

// Tuning is Bool for a choice of the role Tuning.
func (s *Stream) Tuning(p float64) bool {
	s.lock()
	return s.finish(nil, s.boolean(choice.Tuning, p, Undecided).Bits) != 0
}

// Forced records value where a [Stream.Bool] might have stood. That keeps later choices in
// their places as the case shrinks.
func (s *Stream) Forced(value bool) {
	d := ForcedNo
	if value {
		d = ForcedYes
	}
	s.lock()
	s.boolean(choice.Value, 0.5, d)
	s.mu.Unlock()
}

// More returns whether a structure goes on: with another element, a child or a step. If it
// is undecided, it is true with probability p.
func (s *Stream) More(p float64, d Decision) bool {
	s.lock()
	more := s.boolean(choice.More, p, d).Bool()
	s.mu.Unlock()
	return more
}

// Int returns a number from lo to hi. The simplest is nearest 0.
func (s *Stream) Int(lo, hi int64) int64 { return int64(s.Integer(uint64(lo), uint64(hi), true)) }

// Integer returns a number from lo to hi. If signed is true, all three are to be read as int64.
func (s *Stream) Integer(lo, hi uint64, signed bool) uint64 { return s.IntegerAs(nil, lo, hi, signed) }

// IntegerAs is Integer for a whole draw of the type whole, unless that is nil. See [Stream.IsPlain].
func (s *Stream) IntegerAs(whole journal.Scalar, lo, hi uint64, signed bool) uint64 {
	s.lock()
	return s.finish(whole, s.integer(choice.Value, lo, hi, signed, nil).Bits)
}

// Index returns a number from 0 to n-1, for use in the given role. The simplest is 0.
func (s *Stream) Index(role choice.Role, n int) int {
	s.lock()
	i := s.integer(role, 0, uint64(n-1), true, nil).Bits
	s.mu.Unlock()
	return int(i)
}

// Branch returns the index of one of n alternatives. weights, unless it is nil, says how likely
// each is. planned is the index that the source's planner wants, or -1.
func (s *Stream) Branch(n int, weights []float64, planned int) int {
	s.lock()
	s.suggested, s.suggestion = planned >= 0, uint64(planned)
	i := s.integer(choice.Branch, 0, uint64(n-1), true, weights).Bits
	s.mu.Unlock()
	return int(i)
}

// FloatAs returns the bits of a float64 in allowed, for a whole draw of the type whole unless that
// is nil. See [Stream.IsPlain].
func (s *Stream) FloatAs(whole journal.Scalar, allowed choice.FloatRange) uint64 {
	s.lock()
	r := &s.requests.float
	r.Kind, r.Floats = choice.Float, allowed
	return s.finish(whole, s.choose(r).Bits)
}

// Bytes returns from lo to hi bytes. The simplest are few and zero.
func (s *Stream) Bytes(lo, hi int) string {
	s.lock()
	r := &s.requests.bytes
	r.Kind, r.Min, r.Max = choice.Bytes, uint64(lo), uint64(hi)
	data := s.choose(r).Data
	s.mu.Unlock()
	return data
}

// Text returns from lo to hi characters of letters, which must not be empty.
func (s *Stream) Text(letters *alphabet.Set, lo, hi int) string {
	return s.text(letters, lo, hi, nil)
}

func (s *Stream) text(letters *alphabet.Set, lo, hi int, language choice.Language) string {
	s.lock()
	r := &s.requests.text
	r.Kind, r.Letters, r.Min, r.Max, r.Language = choice.Text, letters, uint64(lo), uint64(hi), language
	text := s.choose(r).Data
	s.mu.Unlock()
	return text
}

// Member returns a string of language.
func (s *Stream) Member(language choice.Language) string { return s.text(nil, 0, 0, language) }
