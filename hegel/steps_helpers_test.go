package hegel_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/testenv"
)

// machineRun is hegel.Run with a seed, unless options have their own.
func machineRun(property func(*hegel.T), options ...hegel.Option) error {
	return hegel.Run(property, append([]hegel.Option{hegel.Seed(1)}, options...)...)
}

func machinePasses(t *testing.T, property func(*hegel.T), options ...hegel.Option) {
	t.Helper()
	if err := machineRun(property, options...); err != nil {
		t.Fatal(err)
	}
}

func machineFails(t *testing.T, property func(*hegel.T), options ...hegel.Option) *hegel.Failure {
	t.Helper()
	err := machineRun(property, options...)
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return failure
}

// machineMisused expects a usage error that has want, at a line of a test.
func machineMisused(t *testing.T, want string, property func(*hegel.T), options ...hegel.Option) {
	t.Helper()
	err := machineRun(property, options...)
	usage, ok := errors.AsType[*hegel.UsageError](err)
	if !ok || !strings.Contains(usage.Message, want) || !strings.HasSuffix(usage.File, "_test.go") {
		t.Errorf("got %v, want a usage error with %q at the caller's line", err, want)
	}
}

// machineErrs expects an error that is about the run, and not about any case.
func machineErrs(t *testing.T, property func(*hegel.T), wants ...string) {
	t.Helper()
	err := machineRun(property)
	if _, isFailure := errors.AsType[*hegel.Failure](err); err == nil || isFailure {
		t.Fatalf("got %v, want an error about the run", err)
	}
	machineHas(t, err.Error(), wants...)
}

func machineHas(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func machineLacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%s", word, text)
		}
	}
}

// machineMatches returns the first group of each match of pattern.
func machineMatches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func machineHistory(report string) []string { return machineMatches(`step \d+: (.*)`, report) }

func machineHistoryIs(t *testing.T, failure *hegel.Failure, want ...string) {
	t.Helper()
	if got := machineHistory(failure.Error()); !slices.Equal(got, want) {
		t.Errorf("the history is %q, want %q, in:\n%v", got, want, failure)
	}
}

// machineCount is n, or fewer with -short.
func machineCount(n, short int) int {
	if testing.Short() {
		return short
	}
	return n
}

// machineKept evaluates a report's keep line, as the compiler would if it were pasted.
func machineKept(t *testing.T, report string) hegel.Option {
	t.Helper()
	lines := machineMatches(`keep:  (.*)`, report)
	if len(lines) != 1 {
		t.Fatalf("no keep line in:\n%s", report)
	}
	call, err := parser.ParseExpr(lines[0])
	if err != nil {
		t.Fatal(err)
	}
	return machineValue(t, call).(hegel.Option)
}

func machineValue(t *testing.T, expr ast.Expr) any {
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
			args = append(args, machineValue(t, arg))
		}
		switch e.Fun.(*ast.SelectorExpr).Sel.Name {
		case "Example":
			return hegel.Example(args...)
		case "Step":
			return hegel.Step(args[0].(string), args[1:]...)
		case "Replay":
			return hegel.Replay(args[0].(string))
		}
	}
	t.Fatalf("cannot evaluate %#v", expr)
	return nil
}

// machineExplicit leaves out the search.
var machineExplicit = hegel.Phases(hegel.PhaseExplicit)

func machineFixture(t *testing.T) testenv.Fixture {
	t.Helper()
	return testenv.Build(t, "machines")
}

// machineReport returns the output of a fixture's test, which must fail.
func machineReport(t *testing.T, test string, settings ...string) string {
	t.Helper()
	result := machineFixture(t).Run(t, test, append([]string{"HEGEL_SEED=1"}, settings...)...)
	if result.Passed || !strings.HasSuffix(result.Output, "\nFAIL\n") {
		t.Fatalf("%s did not fail in good order:\n%s", test, result.Output)
	}
	return result.Output
}

// machineGolden leaves out what depends on the course of the search.
func machineGolden(t *testing.T, name, output string) {
	t.Helper()
	output = regexp.MustCompile(`on case \d+`).ReplaceAllString(output, "on case N")
	output = regexp.MustCompile(`(HEGEL_REPLAY='?|Replay\(")[\w.-]+`).ReplaceAllString(output, "${1}TOKEN")
	testenv.Golden(t, "machines/"+name, output)
}

func machineToken(t *testing.T, report string) string {
	t.Helper()
	tokens := machineMatches(`HEGEL_REPLAY='?([\w.-]+)`, report)
	if len(tokens) == 0 {
		t.Fatalf("no token in:\n%s", report)
	}
	return tokens[0]
}
