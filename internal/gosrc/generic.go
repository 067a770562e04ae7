package gosrc

import (
	"go/token"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

// Reflection gives a generic type's arguments only as text, in the linker's
// spelling: "Pair[example.com/a%2eb.T·1,interface {}]".

// typeArguments turns such text, from t's name, into source.
func (s *scope) typeArguments(linkText string, t reflect.Type) string {
	r := argumentReader{scope: s, rest: linkText, names: map[string]string{}}
	findPackages(t, r.names, map[reflect.Type]bool{})
	return r.readUntil(func() bool { return false })
}

type argumentReader struct {
	*scope
	rest  string
	names map[string]string // of packages, by import path
}

func (r *argumentReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *argumentReader) readUntil(done func() bool) string {
	var b strings.Builder
	for r.rest != "" && !done() {
		b.WriteString(r.readToken())
	}
	return b.String()
}

func (r *argumentReader) readToken() string {
	switch {
	case r.skip("interface {}"):
		return "any"
	case r.skip("interface { "):
		return interfaceSource(r.readUntil(func() bool { return r.skip(" }") }))
	case r.skip("struct {"):
		return r.readStruct()
	case r.skip(", "), r.skip(","):
		return ", "
	case r.skip("..."):
		return "..."
	case r.skip("<-"):
		return "<-"
	}
	end := strings.IndexAny(r.rest, " ,;*()[]{}<")
	if end <= 0 {
		end = 1
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return r.declared(word)
}

// declared returns the source for a word, which may be a path and a name.
func (r *argumentReader) declared(word string) string {
	path, name := splitSymbol(word)
	if path == "" {
		return word
	}
	pkgName, known := r.names[path]
	if !known {
		pkgName = conventionalName(path)
		r.inexact = r.inexact || path != r.pkgPath && !token.IsIdentifier(pkgName)
	}
	return r.qualify(path, pkgName, name)
}

func (r *argumentReader) readStruct() string {
	var fields []fieldSource
	for r.skip(" ") && !strings.HasPrefix(r.rest, "}") {
		fields = append(fields, r.readField())
		r.skip(";")
	}
	r.skip("}")
	return structSource(fields)
}

// readField reads "T", "name T" or "alias = T", and then any tag.
func (r *argumentReader) readField() (field fieldSource) {
	atEnd := func(s string) bool {
		return strings.HasPrefix(s, ";") || strings.HasPrefix(s, " }") || strings.HasPrefix(s, ` "`)
	}
	if end := strings.IndexAny(r.rest, " ;["); end > 0 && r.rest[end] == ' ' && !atEnd(r.rest[end:]) {
		var path string
		path, field.name = splitSymbol(r.rest[:end])
		r.rest = r.rest[end+1:]
		r.inexact = r.inexact || r.isForeign(path)
	}
	aliased := r.skip("= ")
	field.typeName = r.readUntil(func() bool { return atEnd(r.rest) })
	if tag, err := strconv.QuotedPrefix(strings.TrimPrefix(r.rest, " ")); err == nil {
		r.skip(" " + tag)
		field.tag, _ = strconv.Unquote(tag) // QuotedPrefix has checked it.
	}
	if aliased {
		return r.embed(field)
	}
	return field
}

// splitSymbol splits a linker's name. path is empty if it has none.
func splitSymbol(symbol string) (path, name string) {
	dot := strings.LastIndex(symbol, ".")
	name, _, _ = strings.Cut(symbol[dot+1:], "·") // The linker numbers the types inside functions after this dot.
	return strings.ReplaceAll(symbol[:max(dot, 0)], "%2e", "."), name
}

// findPackages records the names of the packages whose types make up t.
func findPackages(t reflect.Type, names map[string]string, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	if t.PkgPath() != "" {
		names[t.PkgPath()] = packageName(t)
	}
	switch t.Kind() {
	case reflect.Map:
		findPackages(t.Key(), names, seen)
		fallthrough
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		findPackages(t.Elem(), names, seen)
	case reflect.Struct:
		for field := range t.Fields() {
			findPackages(field.Type, names, seen)
		}
	}
}

// conventionalName returns the last element of path that is not a major version.
func conventionalName(path string) string {
	elements := strings.Split(path, "/")
	last := len(elements) - 1
	// No module ends in /v0 or /v1, so a package there has that name.
	if name := elements[last]; last > 0 && name != "v" && name != "v0" && name != "v1" &&
		strings.TrimRightFunc(name, unicode.IsDigit) == "v" {
		last--
	}
	return elements[last]
}
