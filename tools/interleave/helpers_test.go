package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/testenv"
)

var started = time.Now()

func TestMain(m *testing.M) {
	// A program with the race detector otherwise sleeps for a second when it ends.
	must(0, os.Setenv("GORACE", "atexit_sleep_ms=0"))
	testenv.Main(m)
}

// fullCases is how many cases each correct program must pass with. `just interleave-full` sets it.
// If it is 0, the tests are quick ones.
var fullCases, _ = strconv.Atoi(os.Getenv("PUREHEGEL_TEST_INTERLEAVE"))

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// interleaved marks t as parallel, and returns the fixture as the tool builds it.
func interleaved(t *testing.T) testenv.Fixture {
	t.Helper()
	t.Parallel()
	return testenv.BuildInterleaved(t, "interleave")
}

// needBuilds marks as parallel a test that compiles a program of its own, or skips it.
func needBuilds(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this compiles a program of its own")
	}
	interleaved(t) // The standard library is then compiled only once.
}

func run(t *testing.T, dir, program string, args ...string) testenv.Result {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "HEGEL_SEED=1", "HEGEL_TEST_CASES=1000", "PWD="+dir)
	return testenv.Collect(t, cmd)
}

func goEnv(name string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
}

func write(dir, name, text string) string {
	path := filepath.Join(dir, name)
	must(0, os.MkdirAll(dir, 0o777))
	must(0, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func wantFailed(t *testing.T, r testenv.Result, parts ...string) string {
	t.Helper()
	return want(t, r, false, parts)
}

func wantPassed(t *testing.T, r testenv.Result, parts ...string) string {
	t.Helper()
	return want(t, r, true, parts)
}

func want(t *testing.T, r testenv.Result, passed bool, parts []string) string {
	t.Helper()
	if r.Passed != passed {
		t.Fatalf("passed is %v, want %v:\n%s", r.Passed, passed, r.Output)
	}
	for _, part := range parts {
		if !strings.Contains(r.Output, part) {
			t.Fatalf("%q is not in:\n%s", part, r.Output)
		}
	}
	return r.Output
}

// find returns the first group of the first match of pattern in text.
func find(t *testing.T, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("%s is not in:\n%s", pattern, text)
	}
	return match[1]
}

func tokenOf(t *testing.T, report string) string {
	t.Helper()
	return find(t, report, `HEGEL_REPLAY='?([\w.-]+)`)
}

var failureBody = regexp.MustCompile(`(?sm)^ +\w+_test\.go:\d+: [^\n]*:\n(.*?)^ +(?:keep|rerun):`)

// mark matches the comments on draws that do not matter. The report of a replay has none.
var mark = regexp.MustCompile(`  // any value|\n +// any value: .*`)

// failures returns each report in output, without its heading, its marks and its token.
func failures(output string) (bodies []string) {
	for _, match := range failureBody.FindAllStringSubmatch(output, -1) {
		bodies = append(bodies, mark.ReplaceAllString(match[1], ""))
	}
	return bodies
}
