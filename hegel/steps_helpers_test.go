package hegel_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// stepsIn returns the rule of each step in a report.
func stepsIn(report string) []string { return allMatches(report, `step \d+: (.*)`) }

func wantSteps(t *testing.T, failure *hegel.Failure, want ...string) {
	t.Helper()
	if got := stepsIn(failure.Error()); !slices.Equal(got, want) {
		t.Errorf("the history is %q, want %q, in:\n%v", got, want, failure)
	}
}

// keptOption evaluates a report's keep line, as the compiler would if it were pasted.
func keptOption(t *testing.T, report string) hegel.Option {
	t.Helper()
	lines := allMatches(report, `keep:  (.*)`)
	if len(lines) != 1 {
		t.Fatalf("no keep line in:\n%s", report)
	}
	call, err := parser.ParseExpr(lines[0])
	check(t, err)
	return evaluate(t, call).(hegel.Option)
}

func evaluate(t *testing.T, expr ast.Expr) any {
	t.Helper()
	switch e := expr.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			return text
		}
		if n, err := strconv.Atoi(e.Value); err == nil {
			return n
		}
	case *ast.Ident:
		if truth, err := strconv.ParseBool(e.Name); err == nil {
			return truth
		}
	case *ast.SelectorExpr:
		if e.Sel.Name == "AndMore" {
			return hegel.AndMore
		}
	case *ast.CallExpr:
		var args []any
		for _, arg := range e.Args {
			args = append(args, evaluate(t, arg))
		}
		switch e.Fun.(*ast.SelectorExpr).Sel.Name {
		case "Example":
			return hegel.Example(args...)
		case "Step":
			return hegel.Step(args[0].(string), args[1:]...)
		case "Picked":
			return hegel.Picked(args[0].(int))
		case "Replay":
			return hegel.Replay(args[0].(string))
		}
	}
	t.Fatalf("cannot evaluate %#v", expr)
	return nil
}

func machinesFixture(t *testing.T) testenv.Fixture {
	t.Helper()
	return testenv.Build(t, "machines")
}

// machinesReport returns the output of a test of the fixture "machines", which must fail.
func machinesReport(t *testing.T, test string, settings ...string) string {
	t.Helper()
	result := machinesFixture(t).Run(t, test, append([]string{"HEGEL_SEED=1"}, settings...)...)
	if result.Passed || !strings.HasSuffix(result.Output, "\nFAIL\n") {
		t.Fatalf("%s did not fail in good order:\n%s", test, result.Output)
	}
	return result.Output
}

func machineOf(parts ...hegel.Part) func(*hegel.T) { return func(t *hegel.T) { t.Steps(parts...) } }
