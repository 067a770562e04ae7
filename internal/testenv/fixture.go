package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// BuildFlags returns the flags that build a program as this test was built: with its tags, and
// with the race detector if it has that.
func BuildFlags() (flags []string) {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-race" || setting.Key == "-tags" {
			flags = append(flags, setting.Key+"="+setting.Value)
		}
	}
	return flags
}

// coverDir is where fixtures add their coverage, if it is being measured.
var coverDir = os.Getenv("PUREHEGEL_TEST_COVERDIR")

// A Fixture is the test binary of a package in testdata/fixtures, whose tests fail on purpose.
type Fixture struct {
	// Dir is the package's folder, and Binary is its test binary.
	Dir, Binary string
	covered     bool
}

// fixtures holds a func() (Fixture, error) for each combination of subcommand, name and flags.
var fixtures sync.Map

// Build compiles the named fixture with any extra flags, once in a process.
func Build(t testing.TB, name string, flags ...string) Fixture {
	t.Helper()
	return buildWith(t, []string{"test"}, name, flags)
}

// BuildInterleaved is like [Build], but compiles with go tool interleave.
func BuildInterleaved(t testing.TB, name string, flags ...string) Fixture {
	t.Helper()
	NeedNativeGo(t)
	return buildWith(t, []string{"tool", "interleave"}, name, flags)
}

func buildWith(t testing.TB, subcommand []string, name string, flags []string) Fixture {
	t.Helper()
	build, _ := fixtures.LoadOrStore(fmt.Sprint(subcommand, name, flags), sync.OnceValues(func() (Fixture, error) {
		dir, err := os.MkdirTemp(scratch, "fixture")
		f := Fixture{filepath.Join(Root(), "testdata", "fixtures", name), filepath.Join(dir, name+".test.exe"), coverDir != ""}
		args := slices.Concat(subcommand, []string{"-c", "-vet=off", "-o", f.Binary}, BuildFlags(), flags)
		if f.covered {
			args = append(args, "-covermode=atomic", "-coverpkg="+Module+"/hegel/...,"+Module+"/internal/...")
		}
		cmd := exec.Command("go", args...)
		cmd.Dir = f.Dir
		if output, buildErr := cmd.CombinedOutput(); buildErr != nil {
			err = fmt.Errorf("%w\n%s", buildErr, output)
		}
		return f, err
	}))
	f, err := build.(func() (Fixture, error))()
	if err != nil {
		t.Fatalf("building the fixture %s: %v", name, err)
	}
	return f
}

// Self returns the running test binary as a fixture that starts in dir.
func Self(t testing.TB, dir string) Fixture {
	t.Helper()
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Fixture{dir, binary, coverDir != "" && testing.CoverMode() != ""}
}

// Command returns the command that runs the fixture in its own folder, under the emulator
// that PUREHEGEL_TEST_EXEC names, if any.
func (f Fixture) Command(args ...string) *exec.Cmd {
	words := append(strings.Fields(os.Getenv("PUREHEGEL_TEST_EXEC")), f.Binary)
	var err error
	if f.covered {
		// Each run has a folder of its own, because a test binary that ends reads all the counts in its folder.
		var dir string
		dir, err = os.MkdirTemp(coverDir, "run")
		words = append(words, "-test.gocoverdir="+dir)
	}
	cmd := exec.Command(words[0], append(words[1:], args...)...)
	cmd.Dir, cmd.Env, cmd.Err = f.Dir, os.Environ(), errors.Join(cmd.Err, err)
	return cmd
}

// A Result is what a fixture did.
type Result struct {
	// Output is standard output and standard error together, less any line about coverage.
	Output string
	Passed bool
}

// Run runs one top-level test of the fixture. Each setting is a flag, such as -test.v, or
// else a variable, such as HEGEL_SEED=1.
func (f Fixture) Run(t testing.TB, test string, settings ...string) Result {
	t.Helper()
	cmd := f.Command("-test.run=^"+test+"$", "-test.timeout=2m")
	Apply(cmd, settings...)
	return Collect(t, cmd)
}

// Apply gives cmd settings like those of [Fixture.Run].
func Apply(cmd *exec.Cmd, settings ...string) {
	for _, setting := range settings {
		if strings.HasPrefix(setting, "-") {
			cmd.Args = append(cmd.Args, setting)
		} else {
			cmd.Env = append(cmd.Env, setting)
		}
	}
}

var coverageLine = regexp.MustCompile(`(?m)^coverage: .*\n`)

// Collect runs cmd to its end.
func Collect(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	if strings.Contains(string(output), "no tests to run") {
		t.Fatalf("%v ran no test", cmd.Args)
	}
	return Result{coverageLine.ReplaceAllString(string(output), ""), err == nil}
}

// FuzzSelf fuzzes a target of the running test binary for so many inputs, in an empty folder. The
// settings are like those of [Fixture.Run].
func FuzzSelf(t testing.TB, target string, inputs int, settings ...string) Result {
	t.Helper()
	NeedNativeGo(t)
	return Self(t, t.TempDir()).Run(t, target, append(settings,
		"-test.fuzz="+target, fmt.Sprintf("-test.fuzztime=%dx", inputs), "-test.parallel=1", "-test.fuzzcachedir="+t.TempDir())...)
}
