package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// Interleaving says which goroutine ran when. titles names the streams of the case. It returns ""
// if trace is nil, or has nothing to tell.
func Interleaving(trace *schedule.Trace, titles []string) string {
	if trace == nil || trace.Goroutines < 2 || titles == nil {
		return ""
	}
	heading := "no preemption"
	if trace.Preemptions > 0 {
		heading = Plural(trace.Preemptions, "preemption")
	}
	lines := []string{"interleaving, with " + heading + ":"}
	seen := map[*schedule.Identity]bool{}
	add := func(turns []schedule.Turn) {
		for _, turn := range turns {
			lines = append(lines, indent+goroutineName(turn.Identity, titles, !seen[turn.Identity])+" "+ending(turn))
			seen[turn.Identity] = true
		}
	}
	first, omitted, rest := trace.Turns()
	add(first)
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("%s... %d turns left out", indent, omitted))
	}
	add(rest)
	return strings.Join(lines, "\n")
}

// goroutineName names a goroutine that has no stream by letters, since those that have one are numbered.
func goroutineName(g *schedule.Identity, titles []string, withStart bool) string {
	if g.Other == 0 {
		return titles[g.Stream]
	}
	letters := ""
	for n := g.Other; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	switch start := g.StartedAt(); {
	case !withStart:
		return "goroutine " + letters
	case start.Package() == "time":
		return "goroutine " + letters + " (started by a timer)"
	default:
		return "goroutine " + letters + " (started at " + start.String() + ")"
	}
}

// place returns the user's line, and the line inside a dependency if that is where g stopped.
func place(g stack.Goroutine) string {
	if i := slices.IndexFunc(g.Calls, func(f *stack.Frame) bool { return !f.IsStandard() }); i >= 0 && g.Calls[i] != g.Line {
		return fmt.Sprintf("%s (at %s in %s)", g.Line, g.Calls[i], path.Base(g.Calls[i].Package()))
	}
	return g.Line.String()
}

func ending(turn schedule.Turn) string {
	switch turn.Ending {
	case schedule.Preempted:
		return fmt.Sprintf("is preempted at %s, %s", place(turn.Goroutine), turn.State)
	case schedule.TimeSlice:
		return fmt.Sprintf("has run for long, and gives way at %s, %s", place(turn.Goroutine), turn.State)
	case schedule.Yielded:
		return fmt.Sprintf("yields at %s", place(turn.Goroutine))
	case schedule.Blocked:
		if turn.InOurs {
			return "waits for the others"
		}
		return fmt.Sprintf("blocks at %s, in %s", place(turn.Goroutine), turn.State)
	case schedule.Uncontrolled:
		return "reaches no scheduling point in time, so others run beside it. This may not repeat"
	case schedule.Returned:
		return "runs to its end"
	default:
		return "runs up to the failure"
	}
}

// Waiting says where each goroutine waits, on lines that each start with a line break.
func Waiting(waiting []schedule.Waiting, titles []string) string {
	var text strings.Builder
	for i, w := range waiting {
		switch name := goroutineName(w.Identity, titles, false); {
		case i == maxListed:
			return text.String() + fmt.Sprintf("\nand %d more", len(waiting)-i)
		case w.InOurs:
			text.WriteString("\n" + name + " waits for the others")
		default:
			fmt.Fprintf(&text, "\n%s waits at %s, in %s", name, place(w.Goroutine), w.State)
		}
		if w.ForEarlierCase {
			text.WriteString(", for a lock that an earlier case left held")
		}
		if len(w.Users) > 1 && w.Users[1].String() != w.Users[0].String() {
			text.WriteString(", called from " + w.Users[1].String())
		}
	}
	return text.String()
}
