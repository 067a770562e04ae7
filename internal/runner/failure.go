package runner

import (
	"os"
	"slices"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/token"
)

// A Failure is one bug that a run has found. Refining it changes it in place, so that it can be
// reported at any moment.
type Failure struct {
	report.Finding
	// Result is the case to report.
	Result *draw.Result
	// Token repeats the case. It is empty for an example.
	Token string

	// captured is whether Result has the places of its draws, and their values as they were drawn.
	captured bool
	// final is whether Result is to be reported as it is, without more replays.
	final bool
	flaky bool
	// inChild is whether Result is from a child process, so that it has its values only as text.
	inChild bool
	// search is the token that repeats the search that found it, or nil.
	search *token.Token
	// stored is the token of a case that only the engine can replay, or nil.
	stored *token.Token
	// savedAs is the path of its entry in the database, or "". ownsEntry is whether this run wrote that.
	savedAs   string
	ownsEntry bool
	// unsaved is whether a try to save it has failed.
	unsaved bool
}

// newFailure returns the failure for a result, which it copies.
func newFailure(r *run, phase report.Phase, result *draw.Result, captured bool) *Failure {
	r.verdict.found.Store(true)
	f := &Failure{Finding: report.Finding{Phase: phase, Package: r.host.Package}, Result: result.Clone(), captured: captured}
	switch {
	case result.Origin == raceOrigin:
		f.Shrinking = report.Race
	case result.Origin == timeoutOrigin && r.watch.spinning.Load():
		f.Shrinking = report.Spinning
	}
	return f
}

// Error returns the report.
func (f *Failure) Error() string { return f.Text() }

// noteOther has the report name another failure, unless it does so already.
func (f *Failure) noteOther(other *draw.Result, first bool) {
	if !slices.ContainsFunc(f.Others, func(known report.Other) bool { return known.Site.Place == other.Site.Place }) {
		f.Others = append(f.Others, report.Other{Site: other.Site, Message: other.Message, First: first})
	}
}

// forget deletes the entry that this run saved for f, because another stands for the same bug.
func (f *Failure) forget() {
	if f.ownsEntry {
		_ = os.Remove(f.savedAs) // If it stays, the next run replays one more case.
	}
}
