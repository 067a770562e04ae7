package linear

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
)

// maxShown is the most calls that a failure lists. They are those around the first result that no order explains.
const maxShown = 20

// explain describes a history that is not linearizable, and writes its timeline page.
func (k *checker) explain(c *draw.Case) string {
	k.deadline = math.MaxInt64 // The same search has just ended in time.
	_, info := porcupine.CheckOperationsVerbose(k.model(), k.operations(), 0)
	order := slices.MaxFunc(append(info.PartialLinearizations()[0], nil), func(a, b []int) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(b, a))
	})
	state := k.initial
	for _, i := range order {
		state, _ = k.calls[i].model(state)
	}
	// Of the calls that are left, the one that returned first could wait no longer.
	stuck := -1
	for i, call := range k.calls {
		if !slices.Contains(order, i) && (stuck < 0 || call.returned() < k.calls[stuck].returned()) {
			stuck = i
		}
	}
	_, expected := k.calls[stuck].model(state)

	lines := append([]string{"the history is not linearizable: no order of its calls explains their results"}, k.timeline(stuck, c.Package)...)
	lines = append(lines, fmt.Sprintf("call %d returned %s, but %s the model is in the state %s and returns %s", stuck+1,
		source(k.calls[stuck].result, c.Package), describeOrder(order), source(state, c.Package), source(expected, c.Package)))
	if c.TB != nil {
		// A test may have several histories, and several properties.
		path := filepath.Join(c.TB.ArtifactDir(), "history-"+strings.ReplaceAll(k.site.String(), ".go:", "-")+".html")
		if err := porcupine.VisualizePath(k.model(), info, path); err != nil {
			lines = append(lines, "the timeline page could not be written: "+err.Error())
		} else if keepsArtifacts() {
			lines = append(lines, "timeline page: "+path)
		} else {
			lines = append(lines, "rerun with -artifacts to keep a timeline page")
		}
	}
	return strings.Join(lines, "\n")
}

func keepsArtifacts() bool {
	f := flag.Lookup("test.artifacts")
	return f != nil && f.Value.String() == "true"
}

func describeOrder(order []int) string {
	if len(order) == 0 {
		return "at the start"
	}
	const most = 10
	var numbers []string
	if len(order) > most {
		numbers, order = []string{"..."}, order[len(order)-most:]
	}
	for _, i := range order {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	return "after the longest order that fits (" + strings.Join(numbers, ", ") + ")"
}

// timeline returns a line for each call near the one at index stuck, with a bar for the time that it took.
func (k *checker) timeline(stuck int, pkg string) (lines []string) {
	first := max(min(stuck-maxShown*3/4, len(k.calls)-maxShown), 0)
	shown := k.calls[first:min(first+maxShown, len(k.calls))]
	var times []int64
	callerWidth := 0
	for _, c := range shown {
		times, callerWidth = append(times, c.began, c.returned()), max(callerWidth, len(c.caller))
	}
	slices.Sort(times)
	if first > 0 {
		lines = append(lines, fmt.Sprintf("... %d earlier calls", first))
	}
	for i, c := range shown {
		from, to := slices.Index(times, c.began), slices.Index(times, c.returned())
		bar := strings.Repeat("  ", from) + "[" + strings.Repeat("-", 2*(to-from)-1) + "]"
		lines = append(lines, fmt.Sprintf("%*d. %-*s  %-*s  %s",
			len(strconv.Itoa(first+len(shown))), first+i+1, callerWidth, c.caller, 2*len(times)-1, bar, c.describe(pkg)))
	}
	if later := len(k.calls) - first - len(shown); later > 0 {
		lines = append(lines, fmt.Sprintf("... %d later calls", later))
	}
	return lines
}

func (c *call) describe(pkg string) string {
	if c.ended == 0 {
		return c.label + ", which did not return"
	}
	return c.label + " = " + source(c.result, pkg)
}

// source returns v as Go source for the package pkg, on one short line.
func source(v any, pkg string) string {
	const mostBytes = 200
	return gosrc.Of(v, pkg).Wrap(0, math.MaxInt32, mostBytes)
}
