package stats

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

const (
	barWidth      = 20
	maxEventRows  = 20
	lengthBuckets = 5
)

// Table returns the rules, histories, classes and numbers as aligned text, or "" if
// the run had none.
func (t *Tally) Table() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, m := range t.machines {
		m.writeRules(w)
		m.writeLengths(w)
	}
	t.writeClasses(w)
	t.writeNumbers(w)
	_ = w.Flush() // Writing to a Builder cannot fail.
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.Join(lines, "\n")
}

// Percent formats a share, without rounding it to 0% or 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.1:
		return strconv.FormatFloat(100*share, 'g', 2, 64) + "%"
	case share > 0.99 && share < 1:
		return fmt.Sprintf("%.1f%%", math.Floor(1000*share)/10)
	default:
		return fmt.Sprintf("%.0f%%", 100*share)
	}
}

func writeRow(w io.Writer, label string, count, total int, remark string) {
	share := float64(count) / float64(max(total, 1))
	bar := strings.Repeat("#", int(math.Ceil(share*barWidth)))
	fmt.Fprintf(w, "  %s\t%d\t%s\t%-*s\t%s\n", oneLine(label), count, Percent(share), barWidth, bar, remark)
}

func oneLine(label string) string {
	if strconv.CanBackquote(label) && !strings.Contains(label, "\t") {
		return label
	}
	return strconv.Quote(label)
}

func (m *machine) writeRules(w io.Writer) {
	total := 0
	for _, r := range m.rules {
		total += r.Ran
	}
	fmt.Fprint(w, "rule\tsteps\t\t\t\n")
	for _, r := range m.rules {
		var remarks []string
		if r.Ran == 0 {
			remarks = append(remarks, "NEVER RAN")
		}
		if r.Rejected > 0 {
			remarks = append(remarks, fmt.Sprint(r.Rejected, " rejected"))
		}
		writeRow(w, r.Name, r.Ran, total, strings.Join(remarks, ", "))
	}
}

func (m *machine) writeLengths(w io.Writer) {
	longest := slices.Max(slices.Collect(maps.Keys(m.lengths)))
	size := max(1, (longest+lengthBuckets-1)/lengthBuckets)
	var buckets [1 + lengthBuckets]int // the first is for empty histories
	total := 0
	for length, n := range m.lengths {
		buckets[(length+size-1)/size] += n
		total += n
	}
	fmt.Fprint(w, "history length\tcases\t\t\t\n")
	for i, n := range buckets {
		lo, hi := max(0, (i-1)*size+1), min(i*size, longest)
		label := strconv.Itoa(hi)
		if lo < hi {
			label = fmt.Sprint(lo, "-", hi)
		}
		if n > 0 {
			writeRow(w, label, n, total, "")
		}
	}
}

func (t *Tally) writeClasses(w io.Writer) {
	if len(t.classes) == 0 {
		return
	}
	fmt.Fprint(w, "event\tcases\t\t\t\n")
	labels := slices.SortedFunc(maps.Keys(t.classes), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.classes[b].cases, t.classes[a].cases), cmp.Compare(a, b))
	})
	hidden := 0
	for i, label := range labels {
		switch c := t.classes[label]; {
		case c.covered:
			writeRow(w, label, c.cases, t.Valid, "needs "+Need(c.required))
		case i < maxEventRows:
			writeRow(w, label, c.cases, t.Valid, "")
		default:
			hidden++
		}
	}
	if hidden > 0 {
		fmt.Fprintf(w, "  and %d rarer\t\t\t\t\n", hidden)
	}
}

// Need words a required share.
func Need(share float64) string {
	if share == 0 {
		return "one case"
	}
	return fmt.Sprintf("%.6g%%", 100*share)
}

func (t *Tally) writeNumbers(w io.Writer) {
	if len(t.numbers) > 0 {
		fmt.Fprint(w, "number\tseen\n")
	}
	for _, label := range slices.Sorted(maps.Keys(t.numbers)) {
		s := t.numbers[label]
		fmt.Fprintf(w, "  %s\t%d times: min %.6g, mean %.6g, max %.6g\n", oneLine(label), s.count, s.min, s.mean, s.max)
	}
}
