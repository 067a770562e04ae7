// Package report turns a failing case into text.
//
// A report has a headline (finding.go), the story of the case (story.go), an explicit example
// that keeps it (example.go), and a command that reruns it (rerun.go).
package report

import (
	"fmt"
	"strings"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

// A Phase is the part of a run in which a failure was found.
type Phase uint8

// The phases.
const (
	Search         Phase = iota
	RepeatedSearch       // from a token, or after a crash
	Crash                // an earlier process died
	Saved
	Fuzz
	Example
	Replay         // the option
	ReplayVariable // HEGEL_REPLAY
)

// Shrinking says how far a failure was shrunk, and why no further.
type Shrinking uint8

// The states of shrinking.
const (
	NotShrunk Shrinking = iota
	Smallest
	OutOfTime
	Stalled // every round of edits still helped a little
	Unrepeatable
	Race
	Spinning  // a case that timed out has left a goroutine running
	Contended // a case that timed out may be blocking later ones
	LockLeft  // a case has ended with a lock held, and a later one has waited for it
)

// A Finding is everything that the report of one bug says.
type Finding struct {
	// Number is the bug's place, from 1, among the Count that the run reports.
	Number, Count int
	Phase         Phase
	// Option is the place of the Example or Replay that failed.
	Option *stack.Frame
	// Case is the number of the case that failed first in a search, and After is whether this
	// bug was found later than that.
	Case      int
	After     bool
	Shrinking Shrinking

	Entries []journal.Entry
	// Interleaving is the result of [Interleaving].
	Interleaving string
	// Package is the import path of the package that values are written for.
	Package string
	// Others are the failures at other lines that have no report of their own.
	Others []Other
	// Scores has the highest score of each Target label.
	Scores []stats.Observation
	// Caveat says how flaky the failure is. Keep is the option that keeps it, and Rerun the
	// command that repeats it. Each may be empty.
	Caveat, Keep, Rerun string
	// Note is a remark on the run as a whole, or is empty.
	Note string
}

// An Other is a failure that a report only names.
type Other struct {
	Site    *stack.Frame
	Message string
	// First is whether it was found before the failure that is reported.
	First bool
}

// Text returns the report.
func (f *Finding) Text() string {
	var text strings.Builder
	if f.Count > 1 {
		fmt.Fprintf(&text, "bug %d of %d: ", f.Number, f.Count)
	}
	text.WriteString(f.headline() + "\n" + Story(f.Entries, f.Package) + "\n")
	if f.Interleaving != "" {
		text.WriteString("\n" + f.Interleaving + "\n")
	}
	for _, part := range [][2]string{
		{"also:  ", f.others()}, {"best:  ", f.scores()}, {"flaky: ", f.Caveat}, {"keep:  ", f.Keep}, {"rerun: ", f.Rerun}, {"note:  ", f.Note},
	} {
		if part[1] != "" {
			text.WriteString("\n" + part[0] + strings.ReplaceAll(part[1], "\n", "\n       "))
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (f *Finding) headline() string {
	var what string
	switch f.Phase {
	case Example:
		return fmt.Sprintf("the Example at %s failed:", f.Option)
	case Replay:
		return fmt.Sprintf("the Replay at %s failed:", f.Option)
	case ReplayVariable:
		return "the case in HEGEL_REPLAY failed:"
	case Crash:
		what = "an earlier run died, and a child process found out why"
	case Saved:
		what = "a saved failure still fails"
	case Fuzz:
		what = "failed on a fuzzer's input"
	case RepeatedSearch:
		what = "failed when an earlier search was repeated"
	case Search:
		what = fmt.Sprint("failed on case ", f.Case)
		if f.After {
			what = fmt.Sprint("failed after case ", f.Case)
		}
	}
	return what + "; " + [...]string{
		NotShrunk:    "not shrunk:",
		Smallest:     "smallest input found:",
		OutOfTime:    "shrinking ran out of time, and this is the best input so far:",
		Stalled:      "shrinking was stopped because it had become very slow, and this is the best input so far:",
		Unrepeatable: "it could not be repeated, so these are its draws as the case left them:",
		Race:         "not shrunk, since a race is only reported once:",
		Spinning:     "not shrunk further, since a goroutine that timed out is still running and would slow down other cases:",
		Contended:    "not shrunk further, since another case got stuck at another line, where it may be waiting for one that timed out:",
		LockLeft:     "not shrunk further, since a case left a lock held that later cases need. Make that lock inside the property:",
	}[f.Shrinking]
}

// maxListed is the most other failures, or scores, that a report lists.
const maxListed = 10

func (f *Finding) others() string {
	const messageBytes = 200
	var lines []string
	for _, other := range f.Others[:min(len(f.Others), maxListed)] {
		line := other.Site.String() + " failed on another input"
		if other.First {
			line += ", which was found first"
		}
		if message, _, _ := strings.Cut(strings.TrimSpace(other.Message), "\n"); message != "" {
			line += ": " + clip(message, messageBytes)
		}
		lines = append(lines, line)
	}
	if len(f.Others) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more lines", len(f.Others)-maxListed))
	}
	if len(lines) > 0 {
		lines = append(lines, "hegel.ReportMultipleFailures(true) gives each line a report of its own")
	}
	return strings.Join(lines, "\n")
}

func (f *Finding) scores() string {
	var lines []string
	for _, score := range f.Scores[:min(len(f.Scores), maxListed)] {
		lines = append(lines, fmt.Sprintf("the highest score for Target %q in any case was %.15g", score.Label, score.Value))
	}
	return strings.Join(lines, "\n")
}
