package draw

import "github.com/purehegel/purehegel/internal/choice"

// This file has the types from which a stream makes its requests for choices.

// requests holds the latest request of each kind, so that making one allocates nothing. The common
// kinds have their own, in which a draw sets only a few fields.
type requests struct{ boolean, integer, float, bytes, text, other choice.Request }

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
