package settings_test

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/testenv"
)

// childVariable is set in a process that inChild started. With the value "early", the
// process resolves settings before its tests start.
const childVariable = "PUREHEGEL_TEST_CHILD"

func TestMain(m *testing.M) {
	switch os.Getenv(childVariable) {
	case "":
		testenv.Main(m)
	case "early":
		must(settings.Resolve("", nil))
		flag.Parse()
		must(settings.Resolve("", nil))
	}
	for _, name := range slices.Concat(engineVariables, ciVariables, []string{"HEGEL_ENGINE"}) {
		if err := os.Unsetenv(name); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// runChild runs the current test again in a new process, which starts in dir.
func runChild(t *testing.T, dir string, variables []string, flags ...string) {
	t.Helper()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := testenv.Self(t, dir).Command(append(flags, "-test.run="+pattern)...)
	// The race detector would otherwise wait for a second before each process ends.
	cmd.Env = append(append(cmd.Env, "GORACE=atexit_sleep_ms=0"), variables...)
	if result := testenv.Collect(t, cmd); !result.Passed {
		t.Error(result.Output)
	}
}

// inChild runs a subtest in a new process and an empty folder, with no variable set that
// affects the settings. Both Resolve and the engine read hegel.toml once in a process.
func inChild(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		if os.Getenv(childVariable) != "" {
			test(t)
			return
		}
		t.Parallel()
		dir := must(os.MkdirTemp("", "settings"))
		defer os.RemoveAll(dir) // t.TempDir fails under Wine, which cannot remove it.
		runChild(t, dir, []string{childVariable + "=1", "HEGEL_CONFIG="})
	})
}

// withFile is like inChild, with a hegel.toml in the folder.
func withFile(t *testing.T, name, contents string, test func(*testing.T)) {
	t.Helper()
	inChild(t, name, func(t *testing.T) {
		t.Logf("hegel.toml is %q", contents)
		writeFile(t, "hegel.toml", contents)
		test(t)
	})
}

func writeFile(t *testing.T, path, contents string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(contents), 0o666))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[V any](t *testing.T, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
