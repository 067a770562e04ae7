package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/source"
	"github.com/purehegel/purehegel/internal/stack"
)

// MaxLine is the length of the longest example or token that a report prints.
const MaxLine = 4000

// Example returns the call of hegel.Example for a case, to be pasted at site, and the
// imports that its file would need. It is "" if the values cannot be written there, or
// are too long. An open example lets the property draw more.
func Example(entries []journal.Entry, site *stack.Frame, open bool) (call string, missing []string) {
	pkg := site.Package()
	file := resolve(site, pkg)
	var args []string
	length, inStep := 0, false
	for _, e := range entries {
		if inStep && e.Depth == 0 {
			args[len(args)-1] += ")"
			inStep = false
		}
		var arg string
		switch e.Kind {
		case journal.Step:
			arg, inStep = "hegel.Step("+strconv.Quote(e.Text), true
		case journal.Loop:
			arg = fmt.Sprint(e.Value())
		case journal.Draw:
			shown := e.Show(pkg)
			hidden := func(name string) bool { return slices.Contains(source.ClosureTypes(file), name) }
			if !shown.Source.Exact() || slices.ContainsFunc(shown.Source.LocalTypes(), hidden) {
				return "", nil
			}
			arg = Source(shown)
			missing = append(append(missing, shown.Import), shown.Source.Imports()...)
		default:
			continue
		}
		if length += len(arg) + len(", "); length > MaxLine {
			return "", nil
		}
		args = append(args, arg)
	}
	if inStep {
		args[len(args)-1] += ")"
	}
	if open {
		args = append(args, "hegel.AndMore")
	}
	slices.Sort(missing)
	missing = slices.DeleteFunc(slices.Compact(missing), func(path string) bool {
		return path == "" || slices.Contains(source.Imports(file), path)
	})
	return "hegel.Example(" + strings.Join(args, ", ") + ")", missing
}

// MayDrawMore reports whether any of the interrupted calls could have gone on to draw.
// Without their source, they could.
func MayDrawMore(interrupted []*stack.Frame, pkg string) bool {
	return slices.ContainsFunc(interrupted, func(f *stack.Frame) bool {
		yes, known := source.DrawsAfter(resolve(f, pkg), f.Line)
		return yes || !known
	})
}

func resolve(f *stack.Frame, pkg string) string {
	return source.Resolve(f.File, strings.TrimSuffix(pkg, "_test"))
}
