// Package source reads facts from the user's source files.
package source

// DrawNames returns a name for each draw on a line.
func DrawNames(file string, line int) []string { return nil }

// DrawsAfter reports whether the function around a line could draw after it.
func DrawsAfter(file string, line int) (yes, known bool) { return false, false }

// Imports returns the paths that a file imports under their default names.
func Imports(file string) []string { return nil }

// ClosureTypes returns the names of the types declared in a file's func literals.
func ClosureTypes(file string) []string { return nil }

// Resolve returns the path at which a stack frame's file can be read.
func Resolve(file, pkgPath string) string { return file }
