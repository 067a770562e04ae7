package hegel_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

var (
	digit    = gen.Range(0, 9)
	thousand = gen.Range(0, 1000)

	// explicitOnly leaves out the search.
	explicitOnly = hegel.Phases(hegel.PhaseExplicit)
)

// emulated is whether the tests run under an emulator, where a binary cannot start itself again.
var emulated = os.Getenv("PUREHEGEL_TEST_EXEC") != ""

// promptExit is a setting that keeps the race detector from waiting a second before a process exits.
const promptExit = "GORACE=atexit_sleep_ms=0"

func idle(*hegel.T) {}

// onGoroutine calls f on a goroutine that the case does not know of, and waits for it.
func onGoroutine(f func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Wait()
}

// places has each place in a case where the user's code can run, as a function that runs f there.
var places = map[string]func(t *hegel.T, f func(*hegel.T)){
	"case":      func(t *hegel.T, f func(*hegel.T)) { f(t) },
	"Go":        (*hegel.T).Go,
	"cleanup":   func(t *hegel.T, f func(*hegel.T)) { t.Cleanup(func() { f(t) }) },
	"generator": func(t *hegel.T, f func(*hegel.T)) { gen.Custom(func(t *hegel.T) int { f(t); return 0 }).Draw(t) },
	"step":      func(t *hegel.T, f func(*hegel.T)) { t.Steps(hegel.MaxSteps(2), hegel.Rule("rule", f)) },
	"worker": func(t *hegel.T, f func(*hegel.T)) {
		t.Steps(hegel.MaxSteps(2), hegel.Concurrent(2), hegel.Rule("rule", f))
	},
	"invariant": func(t *hegel.T, f func(*hegel.T)) { t.Steps(hegel.Rule("rule", idle), hegel.Invariant("check", f)) },
}

// seeded is hegel.Run with a fixed seed, which options may replace.
func seeded(property func(*hegel.T), options ...hegel.Option) error {
	return hegel.Run(property, append([]hegel.Option{hegel.Seed(1)}, options...)...)
}

func mustPass(t *testing.T, property func(*hegel.T), options ...hegel.Option) {
	t.Helper()
	check(t, seeded(property, options...))
}

// mustFail returns the property's only failure.
func mustFail(t *testing.T, property func(*hegel.T), options ...hegel.Option) *hegel.Failure {
	t.Helper()
	return only[*hegel.Failure](t, seeded(property, options...))
}

// wantUsageError checks that the property ends in a usage error that has want, at a line of a test.
func wantUsageError(t *testing.T, want string, property func(*hegel.T), options ...hegel.Option) {
	t.Helper()
	err := seeded(property, options...)
	usage, ok := errors.AsType[*hegel.UsageError](err)
	if !ok || !strings.Contains(usage.Message, want) || !strings.HasSuffix(usage.File, "_test.go") {
		t.Errorf("got %v, want a usage error with %q at the caller's line", err, want)
	}
}

// wantRunError checks that the property ends in an error that is about the run and not about
// any case, and that has each of the parts, in order.
func wantRunError(t *testing.T, property func(*hegel.T), parts ...string) {
	t.Helper()
	err := seeded(property)
	if _, isFailure := errors.AsType[*hegel.Failure](err); err == nil || isFailure {
		t.Fatalf("got %v, want an error about the run", err)
	}
	wantText(t, err, parts...)
}

func only[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok || typed.Error() != err.Error() {
		t.Fatalf("got %v\nwant one %T", err, typed)
	}
	return typed
}

// countCases returns how many times a passing property is run.
func countCases(t *testing.T, options ...hegel.Option) (cases int) {
	t.Helper()
	mustPass(t, func(*hegel.T) { cases++ }, options...)
	return cases
}

// failsAbove is a property whose smallest failing input is limit+1.
func failsAbove(limit int) func(*hegel.T) {
	return func(t *hegel.T) {
		if n := thousand.Draw(t); n > limit {
			t.Fatalf("%d is above the limit", n)
		}
	}
}

func wantDraws(t *testing.T, f *hegel.Failure, want ...any) {
	t.Helper()
	var got []any
	for _, d := range f.Draws {
		got = append(got, d.Value)
	}
	hegel.Equal(t, got, want)
}

// wantText checks that got, as printed, has each of the parts, in order.
func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	rest := fmt.Sprint(got)
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%v", part, got)
		}
	}
}

// wantNoText checks that got, as printed, has none of the parts.
func wantNoText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(fmt.Sprint(got), part) {
			t.Fatalf("%q should not be in:\n%v", part, got)
		}
	}
}

// wantFailed and wantPassed check a fixture's verdict and output, and return the output.
func wantFailed(t *testing.T, r testenv.Result, parts ...string) string {
	t.Helper()
	if r.Passed {
		t.Fatalf("it passed:\n%s", r.Output)
	}
	wantText(t, r.Output, parts...)
	return r.Output
}

func wantPassed(t *testing.T, r testenv.Result, parts ...string) string {
	t.Helper()
	if !r.Passed {
		t.Fatalf("it failed:\n%s", r.Output)
	}
	wantText(t, r.Output, parts...)
	return r.Output
}

// Tuning the search changes which case fails first, and the bytes of a token.
var (
	caseNumber = regexp.MustCompile(`(on|after) case \d+`)
	tokenText  = regexp.MustCompile(`\b2\.[\w-]{20,}`)
)

// wantGolden compares a report with a golden file, apart from what depends on the search or
// on the module's folder.
func wantGolden(t *testing.T, name, output string) {
	t.Helper()
	output = tokenText.ReplaceAllString(caseNumber.ReplaceAllString(output, "$1 case N"), "TOKEN")
	testenv.Golden(t, name, strings.ReplaceAll(output, filepath.ToSlash(testenv.Root()), "..."))
}

// allMatches returns the first group of each match of pattern.
func allMatches(text, pattern string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// lastMatch returns the first group of the last match of pattern.
func lastMatch(t *testing.T, text, pattern string) string {
	t.Helper()
	all := allMatches(text, pattern)
	if all == nil {
		t.Fatalf("%s does not match:\n%s", pattern, text)
	}
	return all[len(all)-1]
}

// replaySetting returns the last HEGEL_REPLAY of a report, as a fixture's setting.
func replaySetting(t *testing.T, report string) string {
	t.Helper()
	return "HEGEL_REPLAY=" + lastMatch(t, report, `HEGEL_REPLAY='?([^' ]+)`)
}

// unlessShort returns n, or short under go test -short.
func unlessShort(n, short int) int {
	if testing.Short() {
		return short
	}
	return n
}

func thisLine() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	check(t, err)
	return string(contents)
}

// writeFile makes a file in dir, and returns its path.
func writeFile(t testing.TB, dir, name, contents string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte(contents), 0o666))
	return path
}

// writeModule makes dir a module that uses this checkout, with source as its only file of tests.
func writeModule(t *testing.T, dir, source string) {
	t.Helper()
	testenv.WriteModule(t, dir, "user")
	writeFile(t, dir, "user_test.go", source)
}

// withGo readies a command that calls the go tool in dir, which then runs tests as this one is run.
func withGo(dir string, cmd *exec.Cmd) *exec.Cmd {
	flags := "GOFLAGS=-vet=off " + strings.Join(testenv.BuildFlags(), " ")
	if emulator := os.Getenv("PUREHEGEL_TEST_EXEC"); emulator != "" {
		flags += " '-exec=" + emulator + "'"
	}
	cmd.Dir, cmd.Env = dir, append(os.Environ(), flags)
	return cmd
}
