package report

import (
	"fmt"
	"go/token"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/source"
	"github.com/purehegel/purehegel/internal/stack"
)

const (
	indent = "    "
	width  = 100

	// A story shows at most this many entries from each of its ends, and its first failures.
	endEntries  = 200
	maxFailures = 10
	// The entries share storyBytes, within these bounds for each.
	storyBytes    = 40_000
	minEntryBytes = 120
	maxEntryBytes = 2000
	// A failure's message, often a diff, gets more.
	failureBytes = 8000

	seeAll = "rerun with HEGEL_ECHO=1 to see everything"
)

// A Teller words the entries of one case, in order.
type Teller struct {
	pkg   string
	steps int
	calls map[string][]*stack.Frame // the draw calls seen on each line
}

// NewTeller returns a Teller whose values are Go source for the package pkg.
func NewTeller(pkg string) *Teller { return &Teller{pkg: pkg, calls: map[string][]*stack.Frame{}} }

// Story words a whole journal, leaving out the middle of whatever is too long to read.
func Story(entries []journal.Entry, pkg string) string {
	t, entries := NewTeller(pkg), joinOutput(entries)
	limit := min(max(storyBytes/max(len(entries), 1), minEntryBytes), maxEntryBytes)
	var lines []string
	skipped, failures := 0, 0
	for i, e := range entries {
		if e.Kind == journal.Unlisted {
			t.Name(e)
			continue
		}
		if e.Kind == journal.Failure {
			failures++
		}
		if i >= endEntries && i < len(entries)-endEntries && (e.Kind != journal.Failure || failures > maxFailures) {
			t.Name(e)
			t.count(e)
			skipped++
			continue
		}
		if skipped > 0 {
			lines = append(lines, fmt.Sprintf("... %d draws, steps and logs left out; %s", skipped, seeAll))
			skipped = 0
		}
		if e.Kind == journal.Failure && failures <= maxFailures {
			lines = append(lines, t.tell(e, failureBytes))
		} else {
			lines = append(lines, t.tell(e, limit))
		}
	}
	return strings.Join(lines, "\n")
}

// joinOutput joins the writes to T.Output that make up a line.
func joinOutput(entries []journal.Entry) (joined []journal.Entry) {
	var line strings.Builder
	for i, e := range entries {
		if isOutput(e) {
			line.WriteString(e.Text)
			if !strings.HasSuffix(e.Text, "\n") && i+1 < len(entries) && isOutput(entries[i+1]) {
				continue
			}
			e.Text = line.String()
			line.Reset()
		}
		joined = append(joined, e)
	}
	return joined
}

func isOutput(e journal.Entry) bool { return e.Kind == journal.Log && e.Site == nil }

// Tell words the next entry in full.
func (t *Teller) Tell(e journal.Entry) string { return t.tell(e, math.MaxInt32) }

func (t *Teller) count(e journal.Entry) {
	if e.Kind == journal.Step {
		t.steps++
	}
}

func (t *Teller) tell(e journal.Entry, limit int) string {
	t.count(e)
	margin := strings.Repeat(indent, int(e.Depth))
	var text string
	switch e.Kind {
	case journal.Draw, journal.InnerDraw:
		text = t.assignment(e, len(margin), limit)
	case journal.Fault:
		text = "fault: " + clip(e.Text, limit) + comment(e.Site, "")
	case journal.Loop:
		text = fmt.Sprintf("loop of %d%s", e.Value(), comment(e.Site, ""))
	case journal.Step:
		text = fmt.Sprintf("step %d: %s", t.steps, e.Text)
	case journal.Check:
		text = "invariant " + e.Text + ":"
	case journal.Section:
		text = e.Text + ":"
	case journal.Log, journal.Failure:
		text = clip(strings.TrimSuffix(e.Text, "\n"), limit)
		if text == "" && e.Kind == journal.Failure {
			text = "failed"
		}
		if e.Site != nil {
			text = e.Site.String() + ": " + strings.ReplaceAll(text, "\n", "\n"+indent)
		}
	}
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin)
}

func (t *Teller) assignment(e journal.Entry, used, limit int) string {
	name := t.Name(e)
	target, note := name, ""
	switch {
	case target == "":
		target = "_ = "
	case token.IsIdentifier(target):
		target += " := "
	default:
		target += " = "
	}
	if e.Kind == journal.InnerDraw {
		note = "inside a generator"
	}
	shown := e.Show(t.pkg)
	text := target + call(shown, shown.Source.Wrap(used+len(target), width, limit)) + comment(e.Site, note)
	if name == "" && shown.Unnamed != "" {
		text = shown.Unnamed + comment(e.Site, note)
	} else if shown.Formatted != nil {
		text = target + shown.Formatted.Wrap(used+len(target), width, limit) + comment(e.Site, note)
	}
	if shown.Any {
		text += "  // any value"
	} else if len(shown.AnyFields) > 0 {
		text += "\n// any value: " + name + strings.Join(shown.AnyFields, ", "+name)
	}
	return text
}

// Value returns the value of a draw as a report would show it.
func (t *Teller) Value(e journal.Entry) string {
	shown := e.Show(t.pkg)
	if shown.Formatted != nil {
		return shown.Formatted.Wrap(0, width, maxEntryBytes)
	}
	return call(shown, shown.Source.Wrap(0, width, maxEntryBytes))
}

// Source returns a value on one line.
func Source(shown journal.Shown) string { return call(shown, shown.Source.Line()) }

func call(shown journal.Shown, value string) string {
	if shown.Call == "" {
		return value
	}
	return shown.Call + "(" + value + ")"
}

func comment(site *stack.Frame, note string) string {
	switch {
	case site != nil && note != "":
		note = site.String() + ", " + note
	case site != nil:
		note = site.String()
	case note == "":
		return ""
	}
	return "  // " + note
}

// Name returns what the next entry's value was called or assigned to, or "".
func (t *Teller) Name(e journal.Entry) string {
	if e.Kind != journal.Draw && e.Kind != journal.InnerDraw && e.Kind != journal.Unlisted {
		return ""
	}
	if e.Site == nil {
		return e.Text
	}
	// A stack gives no column, but the calls on one line first happen in order.
	calls, nth := t.calls[e.Site.Place], 0
	for nth < len(calls) && calls[nth] != e.Site {
		nth++
	}
	if nth == len(calls) {
		t.calls[e.Site.Place] = append(calls, e.Site)
	}
	names := source.DrawNames(resolve(e.Site, t.pkg), e.Site.Line)
	if e.Text != "" || len(names) == 0 {
		return e.Text
	}
	return names[nth%len(names)] // A function that is inlined twice has its calls twice.
}

// Plural returns n and the noun, with an s unless n is 1.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// clip leaves out the middle of a long text.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := limit*3/4, len(text)-limit/4
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s ... (%d bytes left out) ... %s", text[:head], tail-head, text[tail:])
}
