package source

import (
	"go/ast"
	"path"
	"slices"
	"strconv"
)

// Imports returns the paths that a file imports under their default names.
func Imports(file string) []string {
	f := load(file)
	if f == nil {
		return nil
	}
	var paths []string
	for _, spec := range f.syntax.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		if err == nil && (spec.Name == nil || spec.Name.Name == path.Base(imported)) {
			paths = append(paths, imported)
		}
	}
	return paths
}

// ClosureTypes returns the names of the types that a file declares inside func
// literals.
func ClosureTypes(file string) []string {
	f := load(file)
	if f == nil {
		return nil
	}
	var names []string
	ast.PreorderStack(f.syntax, nil, func(n ast.Node, outer []ast.Node) bool {
		if spec, ok := n.(*ast.TypeSpec); ok && slices.ContainsFunc(outer, is[*ast.FuncLit]) {
			names = append(names, spec.Name.Name)
		}
		return true
	})
	return names
}
