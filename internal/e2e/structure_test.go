package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

// layers lists the packages from the top down. A package may import only those of lower layers.
var layers = [][]string{
	{"hegel/pool", "hegel/linear", "hegel/protogen", "hegel/httpgen"},
	{"hegel/gen"},
	{"hegel"},
	{"internal/runner"},
	{"internal/observe"},
	{"internal/backend", "internal/machine", "internal/report"},
	{"internal/database", "internal/token", "internal/draw"},
	{"internal/search", "internal/shrink", "internal/pyregex"},
	{"internal/choice", "hegel/ffi"},
	// The rest know nothing of choices.
	{"internal/equal", "internal/journal", "internal/schedule", "internal/stats", "internal/testenv", "internal/e2e"},
	{
		"internal/alphabet", "internal/cache", "internal/child", "internal/convert", "internal/engine", "internal/gosrc", "internal/literals",
		"internal/race", "internal/settings", "internal/slab", "internal/source", "internal/stack",
	},
	{"internal/quota"},
}

// soleImporters names the only package that may import each of these.
var soleImporters = map[string]string{
	"hegel/ffi":                         "internal/backend",
	"github.com/ebitengine/purego":      "hegel/ffi",
	"github.com/anishathalye/porcupine": "hegel/linear",
}

// A sourceFile is a Go file of the library, for any platform, that is not a test.
type sourceFile struct {
	pkg, name string
	syntax    *ast.File
}

func librarySource(t *testing.T) (files []sourceFile) {
	t.Helper()
	for _, pattern := range []string{"hegel/*.go", "hegel/*/*.go", "internal/*/*.go"} {
		paths, err := fs.Glob(os.DirFS(testenv.Root()), pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s matches no file: %v", pattern, err)
		}
		for _, name := range paths {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			syntax, err := parser.ParseFile(token.NewFileSet(), filepath.Join(testenv.Root(), name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, sourceFile{path.Dir(name), name, syntax})
		}
	}
	return files
}

func TestImportsPointDownward(t *testing.T) {
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
	}
	for _, file := range librarySource(t) {
		if layerOf(file.pkg) < 0 {
			t.Fatalf("%s is in no layer: add it to the list in this file", file.pkg)
		}
		for _, spec := range file.syntax.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module+"/")
			if ours && layerOf(imported) <= layerOf(file.pkg) {
				t.Errorf("%s imports %s, which is not in a lower layer", file.name, imported)
			}
			if importer, restricted := soleImporters[imported]; restricted && file.pkg != importer {
				t.Errorf("%s imports %s, which only %s may", file.name, imported, importer)
			}
		}
	}
}

func TestThePublicPackageStaysSmall(t *testing.T) {
	files := slices.DeleteFunc(librarySource(t), func(f sourceFile) bool { return f.pkg != "hegel" })
	if len(files) > 16 {
		t.Errorf("package hegel has %d source files, want at most 16", len(files))
	}
}

func TestNoTypeHasMethodsInMoreThanThreeFiles(t *testing.T) {
	filesOf := map[string][]string{}
	for _, file := range librarySource(t) {
		for _, declaration := range file.syntax.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
				receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*"), "[")
				name := file.pkg + "." + receiver
				filesOf[name] = slices.Compact(append(filesOf[name], path.Base(file.name)))
			}
		}
	}
	// This type has a method for each of the engine's symbols. Most are a single call, and are
	// read together with the symbol's C signature, which is declared above them in the same file.
	const exempt = "hegel/ffi.Context"
	for name, files := range filesOf {
		if len(files) > 3 && name != exempt {
			t.Errorf("%s has methods in %d files: %v", name, len(files), files)
		}
	}
}
