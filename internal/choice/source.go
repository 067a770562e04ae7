package choice

import (
	"errors"
	"time"

	"github.com/purehegel/purehegel/internal/alphabet"
)

// A Source answers the requests of one goroutine in one case. The case's stream makes one
// call at a time, and none after the case has ended.
type Source interface {
	// Choose returns a choice that r allows. earlier holds the stream's choices so far.
	// The caller owns both arguments, and reuses them after the call.
	//
	// An error ends the case. It is [ErrOverrun], [ErrRejected], or a fault that no input
	// is to blame for.
	Choose(r *Request, earlier []Choice) (Choice, error)
	// StartSpan says that the choices up to the matching StopSpan make one value. Spans
	// with equal labels make values of the same sort.
	StartSpan(label uint64)
	// StopSpan ends the innermost span. The value of a discarded span was not used.
	StopSpan(discard bool)
	// Fork returns the source for a new goroutine. It shares no mutable state with its parent.
	Fork() (Source, error)
}

// The errors by which a source ends a case.
var (
	ErrOverrun  = errors.New("the source has no more choices")
	ErrRejected = errors.New("the source gave up on a draw")
)

// A Planner is a source that decides on a whole structure before its choices are made.
// One coin for each element would almost never give a long list, or a particular date.
//
// A generator passes the plan back in Request.Value, choice by choice. The record therefore
// looks the same as one from any other source.
type Planner interface {
	// Length returns a number from lo to hi for the size of a collection, which is inside
	// nesting others.
	Length(lo, hi, nesting int) int
	// Instant returns a time from lo to hi, in UTC.
	Instant(lo, hi time.Time) time.Time
	// Fraction returns a uniform number that is at least 0 and less than 1.
	Fraction() float64
}

// A Language is a set of strings, such as the matches of a regular expression. A whole
// string of it is one choice. It is immutable.
type Language interface {
	// Contains reports whether text is in the language.
	Contains(text string) bool
	// Compose appends a string of the language to dst, taking each decision from parts.
	// Its errors are those of [Source.Choose].
	Compose(dst []byte, parts Parts) ([]byte, error)
	// Size returns an upper bound on the number of strings, which may be infinite.
	Size() float64
}

// Parts makes the decisions from which a [Language] composes a string. They are not recorded.
type Parts interface {
	// Number returns a number from 0 to n-1.
	Number(n int) int
	// Count returns how often to repeat something, from lo to hi.
	Count(lo, hi int) int
	// AppendText appends from lo to hi characters of letters to dst.
	AppendText(dst []byte, letters *alphabet.Set, lo, hi int) []byte
}

// A Layout is a version of the rules by which generators turn choices into values. A
// stored case has a meaning only together with its layout.
type Layout uint8

// The layouts. Every new case has the latest.
const (
	// Layout1 leaves domains, URLs and IP addresses to the engine, and has no second
	// chance for a filter, an empty pool or a tree near its limit.
	Layout1 Layout = 1
	Layout2 Layout = 2
	Latest         = Layout2
)
