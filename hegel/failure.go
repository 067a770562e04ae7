package hegel

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/token"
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
	// Caveat is what the engine has to say of a flaky failure, or empty.
	Caveat string

	headline, story, keep, rerun string
}

// A Draw is one value of a [Failure].
type Draw struct {
	// Name is that of the variable that it was assigned to, or empty if unknown.
	Name string
	// Value has any changes that the property made through it.
	Value any
	// Source is the value as Go source, as it was when drawn.
	Source string
}

// Error returns the report.
func (f *Failure) Error() string {
	text := f.headline + "\n" + f.story + "\n"
	for _, part := range [][2]string{{"flaky: ", f.Caveat}, {"keep:  ", f.keep}, {"rerun: ", f.rerun}} {
		if part[1] != "" {
			text += "\n" + part[0] + strings.ReplaceAll(part[1], "\n", "\n       ")
		}
	}
	return strings.TrimSuffix(text, "\n")
}

// describe writes the report of one bug of b.
func (r *run) describe(b *batch, found *finding, bug ffi.Bug) *Failure {
	pkg := r.host.Package
	f := &Failure{
		Message: found.Message, File: found.Site.File, Line: found.Site.Line, Panic: found.Panic, Caveat: bug.Caveat,
		headline: b.headline(found, bug), story: report.Story(found.Entries, pkg),
	}
	if r.tb == nil {
		teller := report.NewTeller(pkg)
		for _, e := range found.Entries {
			if name := teller.Name(e); e.Kind == journal.Draw {
				f.Draws = append(f.Draws, Draw{name, e.Value(), report.Source(e.Show(pkg))})
			}
		}
	}
	if b.source == explicit {
		f.rerun = r.rerunLine("")
		return f
	}

	open := report.MayDrawMore(found.Interrupted, pkg)
	if found.captured && found.Spellable {
		var imports []string
		if f.keep, imports = report.Example(found.Entries, r.site, open); len(imports) > 0 {
			f.keep += "\nwhich needs import " + strings.Trim(fmt.Sprintf("%q", imports), "[]")
		}
	}
	t := token.Token{Test: r.testHash(), Property: token.Hash(r.key), Portable: b.portable()}
	search := ""
	if b.source <= revisited {
		search = token.Token{
			Test: t.Test, Property: t.Property, Seed: b.seed, Cases: b.cases,
			NoTarget: b.phases&ffi.PhaseTarget == 0, NoShrink: b.phases&ffi.PhaseShrink == 0 || b.abandoned,
		}.String()
	}
	switch {
	case b.blob() != "":
		t.Blob, t.Choices, t.Open = b.replay.Blob, b.replay.Choices, b.replay.Open
	case bug.Blob != "":
		t.Blob, t.Choices, t.Open = bug.Blob, found.Choices, open || found.Open
	}
	if f.Token = search; t.Blob != "" {
		f.Token = t.String()
	}
	r.addTokenLines(f, found.Origin, search, t.Blob != "" && (b.replay == nil || b.replay.site == nil))
	return f
}

// addTokenLines completes the keep and rerun lines. search is the token that repeats the
// whole search, if there is one.
func (r *run) addTokenLines(f *Failure, origin, search string, worthKeeping bool) {
	word, note := f.Token, ""
	if !r.settings.tokens {
		word = ""
	}
	switch {
	case len(word) <= report.MaxLine:
	case r.tb == nil && r.settings.database == "":
		word, worthKeeping = cmp.Or(search, "this Failure's Token"), false // Run may store nothing
	default:
		if path, err := database.SaveToken(r.settings.database, r.key, origin, word); err == nil {
			word, note = "@"+path, "\nafter moving that file, a token too long to print, to testdata"
		}
	}
	if f.keep == "" && word != "" && worthKeeping {
		f.keep = "hegel.Replay(" + strconv.Quote(word) + ")" + note
	}
	if f.rerun = r.rerunLine(word); note != "" && search != "" {
		f.rerun += "\nor, without that file, repeat the search:\n" + r.rerunLine(search)
	}
}

func (r *run) rerunLine(replay string) string {
	switch {
	case r.tb != nil:
		return report.Rerun(r.tb.Name(), replay)
	case replay != "":
		return "set HEGEL_REPLAY to " + replay
	default:
		return ""
	}
}

func (b *batch) headline(found *finding, bug ffi.Bug) string {
	var what string
	switch b.source {
	case explicit:
		return fmt.Sprintf("the Example at %s failed:", b.replay.site)
	case replayed:
		if b.replay.site != nil {
			return fmt.Sprintf("the Replay at %s failed:", b.replay.site)
		}
		return "the case in HEGEL_REPLAY failed:"
	case saved:
		what = "a saved failure still fails"
	case fuzzed:
		what = "failed on a fuzzer's input"
	case revisited:
		what = "failed when an earlier search was repeated"
	case generated:
		if what = fmt.Sprint("failed on case ", b.failedOn); found.order > 0 {
			what = fmt.Sprint("failed after case ", b.failedOn) // cases are not counted once one fails
		}
	}
	switch {
	case b.abandoned:
		return what + "; shrinking ran out of time, so this is the input as it was found:"
	case !found.captured:
		return what + "; it could not be repeated, so these are its draws as the case left them:"
	case found.Origin == raceOrigin:
		return what + "; not shrunk, since a race is only reported once:"
	case b.cutShort:
		return what + "; shrinking ran out of time, and this is the smallest input so far:"
	case b.phases&ffi.PhaseShrink == 0 || bug.Blob == "":
		return what + "; not shrunk:"
	default:
		return what + "; smallest input found:"
	}
}
