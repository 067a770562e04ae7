// Package literals finds the constants in the source of the code under test, so that a
// search can try them.
//
// The result depends only on the source. It is the same on every machine and platform,
// with any line ends, and however long the work takes.
package literals

import (
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
)

// A Set holds the literals that were found. No list has duplicates. Each goes package by
// package, nearest first, and within a package starts with the literals that the code
// compares something with.
type Set struct {
	Strings  []string  // Strings are not empty, and need not be valid UTF-8.
	Integers []int64   // Integers are bit patterns, so a large uint64 is negative.
	Floats   []float64 // Floats are finite.

	// Own counts the literals at the start of each list that come from the package under test.
	Own struct{ Strings, Integers, Floats int }
}

// startDir is the package's folder under go test. It is read before any test can change
// directory.
var startDir, _ = os.Getwd()

// Load returns the literals of the package under test and of the packages that it and its
// tests import. The set is empty unless the process is a test that started in its
// package's folder. Every call returns the same set, which the caller must not change.
func Load() *Set { return loadOnce() }

var loadOnce = sync.OnceValue(func() *Set {
	info, ok := debug.ReadBuildInfo()
	if !ok || !testing.Testing() {
		return new(Set)
	}
	return load(startDir, info.Path)
})

// load returns the literals for the test binary whose build information has the given
// path, if dir is the folder of its package.
func load(dir, binaryPath string) *Set {
	b, importPath := findBuild(dir)
	// The test of a main package usually has the package's own path, with no suffix.
	if b == nil || binaryPath != importPath+".test" && binaryPath != importPath || isPurehegel(importPath) {
		return new(Set)
	}
	return walk(b, importPath, dir)
}

// isPurehegel reports whether the package is a part of this library.
func isPurehegel(importPath string) bool {
	rest, ok := strings.CutPrefix(importPath, "github.com/purehegel/purehegel/")
	top, _, _ := strings.Cut(rest, "/")
	return ok && (top == "hegel" || top == "internal" || top == "tools")
}

// A distinct is a list that ignores a value which it already has.
type distinct[V comparable] struct {
	values []V
	seen   map[V]bool
}

func (d *distinct[V]) add(values []V) {
	if d.seen == nil {
		d.seen = map[V]bool{}
	}
	for _, value := range values {
		if !d.seen[value] {
			d.seen[value] = true
			d.values = append(d.values, value)
		}
	}
}
