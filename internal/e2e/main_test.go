package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

const module = testenv.Module

func TestMain(m *testing.M) { testenv.Main(m) }

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func write(path string, contents []byte) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, os.WriteFile(path, contents, 0o666))
}

// A shell is a folder and the variables that are set there.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) with(env ...string) shell {
	s.env = append(s.env[:len(s.env):len(s.env)], env...)
	return s
}

// try runs a command, which may fail.
func (s shell) try(words ...string) testenv.Result {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), words[0], words[1:]...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return testenv.Collect(s.t, cmd)
}

// run runs a command that must succeed, and returns its output.
func (s shell) run(words ...string) string {
	s.t.Helper()
	r := s.try(words...)
	if !r.Passed {
		s.t.Fatalf("%s failed:\n%s", words, r.Output)
	}
	return strings.TrimSpace(r.Output)
}

// expect checks whether a run passed, and that its output has each of some texts exactly once.
func expect(t *testing.T, r testenv.Result, passed bool, texts ...string) {
	t.Helper()
	if r.Passed != passed {
		t.Errorf("passed is %t:\n%s", r.Passed, r.Output)
	}
	for _, text := range texts {
		if n := strings.Count(r.Output, text); n != 1 {
			t.Errorf("the output has %q %d times:\n%s", text, n, r.Output)
		}
	}
}
