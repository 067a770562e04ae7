package main

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// filesOf returns the Go files that the compiler gets for a package.
func filesOf(t *testing.T, pkg string) []string {
	t.Helper()
	testenv.NeedNativeGo(t)
	listed := wantPassed(t, run(t, testenv.Root(), "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, pkg))
	return strings.Split(strings.TrimSpace(listed), "\n")
}

func TestEditsMoveNoLine(t *testing.T) {
	t.Parallel()
	for pkg, p := range patches {
		originals, dir := filesOf(t, pkg), t.TempDir()
		files, err := p.apply(originals, dir)
		if err != nil || len(files) != len(originals)+len(p.added) {
			t.Fatalf("%s gives %q, %v", pkg, files, err)
		}
		for i, original := range originals {
			if files[i] == original {
				continue
			}
			if filepath.Dir(files[i]) != dir {
				t.Errorf("the copy of %s is %s", original, files[i])
			}
			edited := declarationLines(files[i])
			for _, at := range declarationLines(original) {
				if !slices.Contains(edited, at) {
					t.Fatalf("the declaration at %s has moved", at)
				}
			}
		}
	}
}

func TestAnEditThatDoesNotFitStopsTheBuild(t *testing.T) {
	t.Parallel()
	originals := filesOf(t, "sync")
	for _, c := range []struct{ file, old, doctored, cause string }{
		{"mutex.go", "Mutex) Unlock()", "Mutex) Release()", "the edit of Mutex.Unlock fits in 0 places, and must fit in one"},
		{"mutex.go", "return m.mu.TryLock()", "if m == nil { return false }; return true", `the edit of "return " in Mutex.TryLock fits in 2 places`},
		{"once.go", "package sync", "package", "expected 'IDENT'"},
	} {
		dir, files := t.TempDir(), slices.Clone(originals)
		i := slices.IndexFunc(files, func(path string) bool { return filepath.Base(path) == c.file })
		files[i] = write(dir, c.file, strings.Replace(read(files[i]), c.old, c.doctored, 1))
		archive := filepath.Join(dir, "sync.a")
		err := runTool(filepath.Join(goEnv("GOTOOLDIR"), "compile"), append([]string{"-o", archive, "-p", "sync", "-std", "-goversion", "go1.99"}, files...))
		for _, part := range []string{"cannot control goroutines with go1.99, so nothing was run: in package sync, ", c.cause, supportedReleases} {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("with %q, %q is not in: %v", c.doctored, part, err)
			}
		}
		if _, err := os.Stat(archive); err == nil {
			t.Errorf("with %q, the package was compiled", c.doctored)
		}
	}
}

// declarationLines returns the file and the line that the compiler gives to each declaration at path.
func declarationLines(path string) (lines []token.Position) {
	set := token.NewFileSet()
	for _, declaration := range must(parser.ParseFile(set, path, nil, parser.SkipObjectResolution)).Decls {
		at := set.Position(declaration.Pos())
		lines = append(lines, token.Position{Filename: filepath.Clean(at.Filename), Line: at.Line})
	}
	return lines
}
