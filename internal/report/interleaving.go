package report

import (
	"fmt"
	"strings"

	"github.com/purehegel/purehegel/internal/schedule"
)

// interleaving says which goroutine ran when. titles names the streams of the case.
func interleaving(trace *schedule.Trace, titles []string) string {
	heading := map[int]string{0: "no preemption", 1: "1 preemption"}[trace.Preemptions]
	if heading == "" {
		heading = fmt.Sprint(trace.Preemptions, " preemptions")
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

func ending(turn schedule.Turn) string {
	switch turn.Ending {
	case schedule.Preempted:
		return fmt.Sprintf("is preempted at %s, %s", turn.Line, turn.State)
	case schedule.TimeSlice:
		return fmt.Sprintf("has run for long, and gives way at %s, %s", turn.Line, turn.State)
	case schedule.Yielded:
		return fmt.Sprintf("yields at %s", turn.Line)
	case schedule.Blocked:
		if turn.InOurs {
			return "waits for the others"
		}
		return fmt.Sprintf("blocks at %s, in %s", turn.Line, turn.State)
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
			fmt.Fprintf(&text, "\n%s waits at %s, in %s", name, w.Line, w.State)
		}
		if w.ForEarlierCase {
			text.WriteString(", for a lock that an earlier case left held")
		}
		if len(w.Users) > 1 {
			text.WriteString(", called from " + w.Users[1].String())
		}
	}
	return text.String()
}
