package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/source"
	"github.com/purehegel/purehegel/internal/stack"
)

// MaxLine is the length of the longest example or token that a report prints.
const MaxLine = 4000

// An ExampleCall is a call of hegel.Example, both as source and as what it would be given.
type ExampleCall struct {
	// Source is the call, followed by a note of any imports that its file would need.
	Source string
	// Values are its arguments, without AndMore. They share nothing with the case.
	Values []any
}

// NewExample returns the call of hegel.Example for a captured case, to be pasted at site. It
// reports false if the values cannot be written there, or are too long. An open example lets the
// property draw more.
//
// A pick from a pool is written as its number in the pool. If byValue is true, it is written as
// its value when the example has that value already. Any other value may differ in the next run.
func NewExample(entries []journal.Entry, site *stack.Frame, open, byValue bool) (ExampleCall, bool) {
	w := exampleWriter{pkg: site.Package(), byValue: byValue}
	w.file = resolve(site, w.pkg)
	var args []string
	var values []any
	var step *draw.Step
	endStep := func() {
		if step != nil {
			args[len(args)-1] += ")"
			values, step = append(values, *step), nil
		}
	}
	length, stepDepth := 0, uint8(0)
	for _, e := range entries {
		if e.Depth <= stepDepth {
			endStep()
		}
		var arg string
		switch e.Kind {
		case journal.Step:
			if step != nil {
				return ExampleCall{}, false // An example has no form for a machine inside a rule.
			}
			arg, step, stepDepth = "hegel.Step("+strconv.Quote(e.Text), &draw.Step{Rule: e.Text}, e.Depth
		case journal.Draw, journal.Loop, journal.Fault:
			var value any
			arg, value = w.argument(e)
			if step != nil {
				step.Values = append(step.Values, value)
			} else {
				values = append(values, value)
			}
		default:
			continue
		}
		length += len(arg) + len(", ")
		if arg == "" || length > MaxLine {
			return ExampleCall{}, false
		}
		args = append(args, arg)
	}
	endStep()
	if open {
		args = append(args, "hegel.AndMore")
	}
	note, ok := w.importNote()
	return ExampleCall{"hegel.Example(" + strings.Join(args, ", ") + ")" + note, values}, ok
}

type exampleWriter struct {
	pkg, file string
	byValue   bool
	written   []string // the arguments so far
	imports   []string
}

// argument returns the source and the value for a draw, a loop or a fault. The source is "" if there is none.
func (w *exampleWriter) argument(e journal.Entry) (string, any) {
	if e.Kind == journal.Loop {
		return fmt.Sprint(e.Value()), e.Value()
	}
	if fault, ok := e.Value().(draw.Fault); ok && e.Kind == journal.Fault {
		text := fmt.Sprintf("hegel.Fault{Kind: %q, Call: %d", fault.Kind, fault.Call)
		if fault.Bytes > 0 {
			text += fmt.Sprint(", Bytes: ", fault.Bytes)
		}
		return text + "}", fault
	}
	shown := e.Show(w.pkg)
	text := Source(shown)
	if shown.Picked > 0 && (!w.byValue || !slices.Contains(w.written, text)) {
		return fmt.Sprintf("hegel.Picked(%d)", shown.Picked), draw.Picked(shown.Picked)
	}
	hidden := func(name string) bool { return slices.Contains(source.ClosureTypes(w.file), name) }
	if !shown.Source.Exact() || slices.ContainsFunc(shown.Source.LocalTypes(), hidden) {
		return "", nil
	}
	w.written = append(w.written, text)
	w.imports = append(append(w.imports, shown.Import), shown.Source.Imports()...)
	return text, shown.Evaluate(w.pkg)
}

// importNote lists the imports that the file lacks. It reports false if one cannot be added,
// because another package has its name.
func (w *exampleWriter) importNote() (note string, ok bool) {
	slices.Sort(w.imports)
	present := source.Imports(w.file)
	missing := slices.DeleteFunc(slices.Compact(w.imports), func(path string) bool {
		return path == "" || slices.Contains(present, path)
	})
	if len(missing) == 0 {
		return "", true
	}
	for i, needed := range missing {
		clashes := func(other string) bool { return packageName(other) == packageName(needed) }
		if slices.ContainsFunc(slices.Concat(present, missing[:i]), clashes) {
			return "", false
		}
	}
	return "\nwhich needs import " + strings.Trim(fmt.Sprintf("%q", missing), "[]"), true
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// packageName returns the name that the package at importPath has by convention.
func packageName(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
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
