// Package gosrc prints values as Go source.
//
// [Of] walks a value once and keeps a tree of text (snapshot.go, node.go), with
// types named for the package that will hold it (scope.go). [Value.Line] joins
// that tree. [Value.Wrap] cuts it down to size (trim.go) and lays it out as
// gofmt would (layout.go, align.go). [Copy] builds the value that the text
// stands for (copy.go).
package gosrc

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Opaque marks the method by which a value chooses its own text:
//
//	Describe(gosrc.Opaque) string
//
// Such a value is inexact. Behind an unexported field, where the method cannot
// be called, only its type is shown.
type Opaque struct{}

type describer interface{ Describe(Opaque) string }

// A Value is an immutable snapshot of a Go value. Its text is an expression that
// has the value's dynamic type under "x := ...". The zero Value is empty and
// inexact.
type Value struct {
	root                node
	exact               bool
	imports, localTypes []string
}

// Of takes a snapshot of v as source for the package pkgPath, whose own types
// are left unqualified and whose unexported fields can be written.
func Of(v any, pkgPath string) Value {
	s := snapshot{scope: scope{pkgPath: pkgPath}}
	root := s.value(reflect.ValueOf(v), alone)
	return Value{
		root:       *root,
		exact:      !s.inexact && !s.hasAliases(),
		imports:    slices.Sorted(maps.Keys(s.imports)),
		localTypes: slices.Sorted(maps.Keys(s.localTypes)),
	}
}

// Replacing is [Of], except that it asks replace about each value of one of the given types, by its
// source. If the answer is true, the text takes the value's place.
func Replacing(v any, pkgPath string, types map[reflect.Type]bool, replace func(reflect.Type, string) (string, bool)) Value {
	s := snapshot{scope: scope{pkgPath: pkgPath}}
	s.replace = func(v reflect.Value) (string, bool) {
		if !types[v.Type()] {
			return "", false
		}
		return replace(v.Type(), new(snapshot).value(v, alone).line())
	}
	return Value{root: *s.value(reflect.ValueOf(v), alone)}
}

// OfRune is [Of] for an int32 that is known to be a character.
func OfRune(r rune) Value {
	if !utf8.ValidRune(r) {
		return Of(r, "")
	}
	return Value{root: *text(strconv.QuoteRune(r)), exact: true}
}

// Verbatim returns an inexact value that reads as the given text.
func Verbatim(text string) Value { return Value{root: node{form: formProse, content: text}} }

// Exact reports whether Line compiles in the package and equals the original.
// It is false for cycles, funcs, channels, pointers or maps that alias each
// other, map keys that hold pointers or monotonic clock readings, what other
// packages do not export, and chains of more than 1,000 references, which are cut
// short.
func (v Value) Exact() bool { return v.exact }

// Line returns the whole value on one line.
func (v Value) Line() string { return v.root.line() }

// Wrap returns the value laid out as gofmt would leave it, in width columns
// where it can, of which used are already taken on the first line. A tab counts
// as four. Past about maxBytes it keeps the start and the end, and comments say
// what it left out.
func (v Value) Wrap(used, width, maxBytes int) string {
	l := layout{width: width}
	l.write(trim(&v.root, maxBytes, 0), width-used, 0)
	return l.String()
}

// Imports returns the import paths that Line needs, sorted.
func (v Value) Imports() []string { return slices.Clone(v.imports) }

// LocalTypes returns the names of the package's own types that Line mentions,
// sorted.
func (v Value) LocalTypes() []string { return slices.Clone(v.localTypes) }
