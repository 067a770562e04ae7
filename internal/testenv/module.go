package testenv

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Module is this module's path.
const Module = "github.com/purehegel/purehegel"

// Root returns the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// WriteModule makes dir the folder of a module with the given path, which requires this checkout and
// has its requirements and tools. Each of directives is a further line of its go.mod.
func WriteModule(t testing.TB, dir, path string, directives ...string) {
	t.Helper()
	ours, modErr := os.ReadFile(filepath.Join(Root(), "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(Root(), "go.sum"))
	goMod := fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n%s\n",
		strings.Replace(string(ours), "module "+Module, "module "+path, 1), Module, filepath.ToSlash(Root()), strings.Join(directives, "\n"))
	err := errors.Join(modErr, sumErr,
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o666), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
	if err != nil {
		t.Fatal(err)
	}
}
