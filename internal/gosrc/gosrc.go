// Package gosrc prints values as Go source.
package gosrc

import "fmt"

// Opaque marks the Describe method by which a value prints itself.
type Opaque struct{}

// A Value is an immutable snapshot of a Go value.
type Value struct{ text string }

// Of takes a snapshot of v, to be pasted into the package pkgPath.
func Of(v any, pkgPath string) Value { return Value{fmt.Sprintf("%#v", v)} }

// Exact reports whether Line is known to compile and equal the original.
func (v Value) Exact() bool { return false }

// Line returns the whole value on one line.
func (v Value) Line() string { return v.text }

// Wrap returns the value laid out for reading.
func (v Value) Wrap(used, width, maxBytes int) string { return v.text }

// Imports returns the import paths that Line needs.
func (v Value) Imports() []string { return nil }

// LocalTypes returns the names of the package's own types that Line mentions.
func (v Value) LocalTypes() []string { return nil }
