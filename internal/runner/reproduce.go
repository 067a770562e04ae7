package runner

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/token"
)

// This file writes the lines of a report that repeat its failure: keep and rerun.

// writeExample gives f an Example as its keep line, if one fails at the same origin. Values can
// lose what made them fail when they are written as source, in more ways than can be listed. So
// a fresh copy of what the line says is run before it is printed.
func writeExample(x *executor, f *Failure) {
	r := x.r
	// A flaky failure is better kept by its token, which is replayed many times.
	if !f.captured || f.inChild || f.flaky || f.Result.NoExample || f.Phase == report.Example || f.Result.Origin == raceOrigin ||
		r.watch.disturbed() || r.verdict.misused.Load() || hasChoiceOfSchedule(f.Result) {
		return
	}
	// An example has no values for another goroutine. That would stop at its draw, while others may wait for it.
	if slices.ContainsFunc(f.Result.Entries, func(e journal.Entry) bool { return e.Kind == journal.Draw && e.Span.Stream > 0 }) {
		return
	}
	open, tried := report.MayDrawMore(f.Result.Interrupted, r.host.Package), ""
	for _, byValue := range []bool{true, false} {
		example, ok := report.NewExample(f.Result.Entries, r.Site, open, byValue)
		if !ok || example.Source == tried {
			return
		}
		tried = example.Source
		setup := &draw.Setup{Host: &r.host, Layout: choice.Latest, Known: f.Result.Origin, Script: draw.NewScript(r.Site, example.Values, open)}
		if result := x.probe(choice.NoInput(), setup, false); result.Outcome == draw.Failed && result.Origin == f.Result.Origin {
			f.Keep = example.Source
			return
		}
	}
}

// conditionsOf returns the conditions that r runs under.
func conditionsOf(r *run) token.Conditions {
	build := token.Hash(runtime.GOOS + "/" + runtime.GOARCH + " " + report.BuildTags())
	return token.Conditions{
		Race: race.Enabled, Long: testFlag("short") != true, Synctest: r.settings.Synctest, Timeout: r.settings.CaseTimeout > 0,
		Interleaved: r.interleaved, Build: uint16(build) | 1,
	}
}

// caseToken returns the token that holds the case of f.
func caseToken(r *run, f *Failure) token.Token {
	result := f.Result
	t := token.Token{Layout: result.Layout}
	if f.stored != nil {
		t = *f.stored
	} else {
		t.Blob = string(result.Record.Blob())
	}
	t.Test, t.Property = testHash(r), token.Hash(r.key)
	t.Open = result.Open || !f.captured || report.MayDrawMore(result.Interrupted, r.host.Package)
	t.Flaky, t.Shrunk, t.Conditions = f.flaky, f.Shrinking == report.Smallest, conditionsOf(r)
	t.Timeout, t.Deadly = result.Origin == timeoutOrigin, isCrash(result.Origin)
	if t.Interleaved {
		t.Schedule = result.Schedule.Plan.Encode()
	}
	return t
}

// completeReports fills in what is left of each report, without running the property.
func completeReports(r *run) {
	for i, f := range r.verdict.failures {
		f.Number, f.Count, f.Entries, f.Scores = i+1, len(r.verdict.failures), f.Result.Entries, r.verdict.scores
		f.Interleaving = cmp.Or(f.Interleaving, report.Interleaving(f.Result.Schedule, f.Result.Titles))
		if t := caseToken(r, f); f.Phase != report.Example && t.Blob != "" {
			f.Token = t.String()
		}
		writeTokenLines(r, f)
	}
}

// writeTokenLines writes the rerun line of f, and a keep line with its token if it has no other.
func writeTokenLines(r *run, f *Failure) {
	word, search := f.Token, ""
	if !r.settings.PrintTokens {
		word = ""
	}
	if f.search != nil {
		t := *f.search
		t.Test, t.Property = testHash(r), token.Hash(r.key)
		search = t.String()
	}
	worthKeeping, note := word != "" && f.Phase != report.Replay, ""
	switch {
	case len(word) <= report.MaxLine:
	case r.tb == nil && r.settings.Database == "":
		word, worthKeeping = cmp.Or(search, "this Failure's Token"), false // Run stores nothing without a name.
	default:
		if path, err := database.SaveLongToken(r.settings.Database, r.key, f.Result.Origin, word); err == nil {
			word, note = "@"+path, "\nafter moving that file, a token too long to print, to testdata"
		}
	}
	if f.Keep == "" && worthKeeping {
		f.Keep = "hegel.Replay(" + strconv.Quote(word) + ")" + note
	}
	lines := []string{rerunLine(r, word)}
	if note != "" && search != "" {
		lines = append(lines, "or, without that file, repeat the search:", rerunLine(r, search))
	}
	f.Rerun = strings.Join(lines, "\n")
}

func rerunLine(r *run, replay string) string {
	switch {
	case r.tb != nil:
		return report.Rerun(r.tb.Name(), replay)
	case replay != "":
		return "set HEGEL_REPLAY to " + replay
	default:
		return ""
	}
}
