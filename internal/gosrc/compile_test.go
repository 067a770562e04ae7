package gosrc_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/testenv"
)

var here = reflect.TypeFor[point]().PkgPath()

func TestSourceCompilesAndEqualsOriginal(t *testing.T) {
	values := samples()
	var functions, imports strings.Builder
	paths := map[string]bool{}
	for i, value := range values {
		v := gosrc.Of(value, here)
		if !v.Exact() || strings.Contains(v.Line(), "\n") {
			t.Errorf("sample %d is not one exact line: %s", i, v.Line())
		}
		fmt.Fprintf(&functions, "/* %d */ func() any { return %s },\n", i, v.Line())
		for _, path := range v.Imports() {
			paths[path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		fmt.Fprintf(&imports, "import %q\n", path)
	}
	dir := t.TempDir()
	// A zone is written as a call of package gen, so the checker requires this module.
	testenv.WriteModule(t, dir, "check")
	for name, text := range map[string]string{
		"main.go":    readFile(t, "testdata/checker.go"),
		"samples.go": strings.Replace(readFile(t, "samples_test.go"), "package gosrc_test", "package main", 1),
		"printed.go": fmt.Sprintf("package main\n%svar printed = []func() any{\n%s}\n", &imports, &functions),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The checker is built for the host, even if this test runs in an emulator.
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH=")
	out, err := cmd.CombinedOutput()
	if want := fmt.Sprintln(len(values), "equal"); err != nil || string(out) != want {
		t.Fatalf("go run: %v\n%.4000s", err, out)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
