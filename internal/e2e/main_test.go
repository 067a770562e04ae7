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

func (s shell) try(words ...string) testenv.Result {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), words[0], words[1:]...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return testenv.Collect(s.t, cmd)
}

func (s shell) run(words ...string) string {
	s.t.Helper()
	r := s.try(words...)
	if !r.Passed {
		s.t.Fatalf("%s failed:\n%s", words, r.Output)
	}
	return strings.TrimSpace(r.Output)
}
