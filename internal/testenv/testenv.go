// Package testenv is for this module's own tests. It isolates them from the machine's
// settings, and runs failing properties the way users meet them: as real test binaries.
package testenv

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/internal/engine"
)

// scratch is a folder that lasts as long as the tests do.
var scratch string

// Main is the body of a TestMain. Under it no CI profile, HEGEL_* variable or hegel.toml
// of the machine's applies, and there is no database unless a test asks for one.
func Main(m *testing.M) {
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch) // Wine cannot
	os.Exit(code)
}

func isolate() (err error) {
	library, err := engine.Locate(nil)
	if err != nil {
		return err
	}
	for _, setting := range os.Environ() {
		// A fuzz worker needs the variable that its parent has set.
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "HEGEL_") && name != "HEGEL_FUZZ_NOTES" || strings.HasPrefix(name, "ANTITHESIS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	// Naming the profile overrules the detection of CI.
	var dirErr error
	scratch, dirErr = os.MkdirTemp("", "purehegel-test")
	config := filepath.Join(scratch, "hegel.toml")
	return errors.Join(err, dirErr, os.WriteFile(config, nil, 0o666),
		os.Setenv("HEGEL_CONFIG", config), os.Setenv("HEGEL_LIBHEGEL_PATH", library), os.Setenv("HEGEL_ENGINE", "required"),
		os.Setenv("HEGEL_DEFAULT_PROFILE", "base"), os.Setenv("HEGEL_DATABASE", "disabled"))
}

// Root returns the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// BuildFlags are the flags that build a program as this test was built: with its tags, and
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

var fixtures sync.Map // subcommand, name and flags → func() (Fixture, error)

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

// NeedNativeGo skips a test that cannot run under an emulator, because it tests the go command.
func NeedNativeGo(t testing.TB) {
	t.Helper()
	if os.Getenv("PUREHEGEL_TEST_EXEC") != "" {
		t.Skipf("this tests the go command, and there is none for the emulated %s", runtime.GOARCH)
	}
}

func buildWith(t testing.TB, subcommand []string, name string, flags []string) Fixture {
	t.Helper()
	build, _ := fixtures.LoadOrStore(fmt.Sprint(subcommand, name, flags), sync.OnceValues(func() (Fixture, error) {
		dir, err := os.MkdirTemp(scratch, "fixture")
		f := Fixture{filepath.Join(Root(), "testdata", "fixtures", name), filepath.Join(dir, name+".test.exe"), coverDir != ""}
		args := slices.Concat(subcommand, []string{"-c", "-vet=off", "-o", f.Binary}, BuildFlags(), flags)
		if f.covered {
			const module = "github.com/purehegel/purehegel"
			args = append(args, "-covermode=atomic", "-coverpkg="+module+"/hegel/...,"+module+"/internal/...")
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

// Command returns the command that runs the fixture in its own folder, under the emulator
// that PUREHEGEL_TEST_EXEC names, if any.
func (f Fixture) Command(args ...string) *exec.Cmd {
	words := append(strings.Fields(os.Getenv("PUREHEGEL_TEST_EXEC")), f.Binary)
	if f.covered {
		words = append(words, "-test.gocoverdir="+coverDir)
	}
	cmd := exec.Command(words[0], append(words[1:], args...)...)
	cmd.Dir, cmd.Env = f.Dir, os.Environ()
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

var (
	update = flag.Bool("update", false, "rewrite the golden files in testdata/golden")
	// The first two vary between runs, and the rest with how the fixture was built.
	elapsed    = regexp.MustCompile(`\(\d+\.\d+s\)|, in [\d.]+[µm]?s `)
	buildFlags = regexp.MustCompile(`go test (-race |-tags '?[\w,]+'? )+`)
	powerShell = regexp.MustCompile(`\$env:HEGEL_REPLAY='([^']*)'; (.*); \$env:HEGEL_REPLAY=''`)
)

// Golden compares output with testdata/golden/<name>.txt, which the flag -update rewrites.
func Golden(t testing.TB, name, output string) {
	t.Helper()
	output = elapsed.ReplaceAllStringFunc(output, func(text string) string {
		if text[0] == '(' {
			return "(0.00s)"
		}
		return ", in 1ms "
	})
	output = buildFlags.ReplaceAllString(output, "go test ")
	output = powerShell.ReplaceAllString(output, "HEGEL_REPLAY=$1 $2")
	path := filepath.Join(Root(), "testdata", "golden", name+".txt")
	if *update {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(output), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if output != string(want) {
		t.Errorf("the output is not that of %s; if it is right, run go test with -update\n--- got:\n%s\n--- want:\n%s", path, output, want)
	}
}
