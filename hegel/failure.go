package hegel

import (
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/runner"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Failure is the smallest failing case of one bug. Its Error is the whole report.
type Failure struct {
	// Message is that of the first failure in the case, and File and Line are its place.
	Message string
	File    string
	Line    int
	// Panic is the value that the case panicked with, or nil.
	Panic any
	// Draws are the case's outermost draws, in order.
	Draws []Draw
	// Token is for [Replay] or HEGEL_REPLAY. It is empty if the case was an [Example].
	Token string
	// Caveat says how often a flaky failure could be repeated. It is empty for any other.
	Caveat string

	report string
}

// A Draw is one value of a [Failure].
type Draw struct {
	// Name is that of the variable that it was assigned to, or empty if unknown.
	Name string
	// Value may have changes that the property made through it.
	Value any
	// Source is the value as Go source, as it was when drawn.
	Source string
}

// Error returns the report.
func (f *Failure) Error() string { return f.report }

// A UsageError is a wrong call of this library, such as Range(5, 1). It is not shrunk or saved.
type UsageError struct {
	// Message has the cause and the cure, and File and Line are the call's place.
	Message string
	File    string
	Line    int
}

// Error returns the place and the message.
func (e *UsageError) Error() string {
	return (&draw.Misuse{Site: &stack.Frame{File: e.File, Line: e.Line}, Message: e.Message}).Error()
}

// publicError returns an error of the runner as the type that [Run] promises.
func publicError(err error) error {
	switch err := err.(type) { //nolint:errorlint // The runner does not wrap these.
	case *draw.Misuse:
		return &UsageError{err.Message, err.Site.File, err.Site.Line}
	case *runner.Failure:
		result := err.Result
		f := &Failure{
			Message: result.Message, File: result.Site.File, Line: result.Site.Line, Panic: result.Panic,
			Token: err.Token, Caveat: err.Caveat, report: err.Error(),
		}
		teller := report.NewTeller(err.Package)
		for _, e := range result.Entries {
			name := teller.Name(e) // The teller must see inner draws too, to tell calls on one line apart.
			if e.Kind == journal.Draw {
				f.Draws = append(f.Draws, Draw{name, e.Value(), report.Source(e.Show(err.Package))})
			}
		}
		return f
	default:
		return err
	}
}
