package gosrc

import (
	"go/token"
	"reflect"
	"strconv"
	"strings"
)

// A scope names types for the package that will hold the text, and records what
// those names need.
type scope struct {
	pkgPath             string
	imports, localTypes map[string]bool
	inexact             bool

	typeNames map[reflect.Type]string
	packages  map[string]string // the import path behind each package name in use
}

// put sets an entry in a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// qualify returns the source for a name that a package declares.
func (s *scope) qualify(path, pkgName, name string) string {
	if path == s.pkgPath {
		put(&s.localTypes, name, true)
		return name
	}
	if rival, taken := s.packages[pkgName]; taken && rival != path || !token.IsExported(name) || !s.canImport(path) {
		s.inexact = true
	}
	put(&s.packages, pkgName, path)
	put(&s.imports, path, true)
	return pkgName + "." + name
}

// std returns the source for a name from the standard library.
func (s *scope) std(path, name string) string {
	return s.qualify(path, path[strings.LastIndex(path, "/")+1:], name)
}

func (s *scope) canImport(path string) bool {
	if path == "main" || strings.HasSuffix(path, "_test") {
		return false
	}
	internal := strings.LastIndex("/"+path+"/", "/internal/")
	return internal < 0 || internal > 0 && strings.HasPrefix(strings.TrimSuffix(s.pkgPath, "_test")+"/", path[:internal])
}

// isForeign reports whether a field or method, given by its PkgPath, is unexported
// and belongs to another package.
func (s *scope) isForeign(pkgPath string) bool { return pkgPath != "" && pkgPath != s.pkgPath }

func (s *scope) typeName(t reflect.Type) string {
	name, ok := s.typeNames[t]
	if !ok {
		name = s.spell(t)
		put(&s.typeNames, t, name)
	}
	return name
}

func (s *scope) spell(t reflect.Type) string {
	if t.Name() != "" {
		return s.declaredName(t)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + s.typeName(t.Elem())
	case reflect.Slice:
		return "[]" + s.elementName(t)
	case reflect.Array:
		return "[" + strconv.Itoa(t.Len()) + "]" + s.elementName(t)
	case reflect.Map:
		return "map[" + s.typeName(t.Key()) + "]" + s.typeName(t.Elem())
	case reflect.Chan:
		element := s.typeName(t.Elem())
		if t.ChanDir() == reflect.BothDir && strings.HasPrefix(element, "<-") {
			element = "(" + element + ")"
		}
		return t.ChanDir().String() + " " + element
	case reflect.Func:
		return s.funcName(t)
	case reflect.Struct:
		return s.structName(t)
	}
	if t.NumMethod() == 0 {
		return "any"
	}
	// Asking for the methods would stop the linker from dropping unused ones, so
	// they come from the type's text, which gives no import paths.
	s.inexact = true
	return interfaceSource(strings.TrimSuffix(strings.TrimPrefix(t.String(), "interface { "), " }"))
}

// oneLineLimit is the size up to which gofmt leaves a type's only field or method
// on one line. Its name counts as one.
const oneLineLimit = 30

// interfaceSource takes methods that are separated by semicolons.
func interfaceSource(methods string) string {
	_, signature, _ := strings.Cut(methods, "(")
	if !strings.Contains(methods, ";") && 1+len("func("+signature) <= oneLineLimit {
		return "interface{ " + methods + " }"
	}
	return "interface {\n\t" + strings.ReplaceAll(methods, "; ", "\n\t") + "\n}"
}

func (s *scope) declaredName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.Name()
	}
	name, arguments, generic := strings.Cut(t.Name(), "[")
	name = s.qualify(t.PkgPath(), packageName(t), name)
	if generic {
		name += "[" + s.typeArguments(arguments, t)
	}
	return name
}

// packageName returns the name of the package that declares t.
func packageName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.String(), ".")
	return name
}

func (s *scope) elementName(t reflect.Type) string {
	if t.Elem() == reflect.TypeFor[byte]() {
		return "byte"
	}
	return s.typeName(t.Elem())
}

func (s *scope) funcName(t reflect.Type) string {
	var params, results []string
	for param := range t.Ins() {
		params = append(params, s.typeName(param))
	}
	if t.IsVariadic() {
		last := len(params) - 1
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	for result := range t.Outs() {
		results = append(results, s.typeName(result))
	}
	name := "func(" + strings.Join(params, ", ") + ")"
	if len(results) > 1 {
		return name + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(append([]string{name}, results...), " ")
}

func (s *scope) structName(t reflect.Type) string {
	var fields []fieldSource
	for field := range t.Fields() {
		s.inexact = s.inexact || s.isForeign(field.PkgPath)
		source := fieldSource{name: field.Name, typeName: s.typeName(field.Type), tag: string(field.Tag)}
		if field.Anonymous {
			source = s.embed(source)
		}
		fields = append(fields, source)
	}
	return structSource(fields)
}

// A fieldSource is a field of a struct type. An embedded one has no name.
type fieldSource struct{ name, typeName, tag string }

// embed drops a field's name. It was embedded through an alias, which reflection
// does not show, if its type has another.
func (s *scope) embed(field fieldSource) fieldSource {
	base, _, _ := strings.Cut(field.typeName, "[")
	if base[strings.LastIndexAny(base, "*.")+1:] == field.name {
		field.name = ""
	} else {
		s.inexact = true
	}
	return field
}

func structSource(fields []fieldSource) string {
	if len(fields) == 0 {
		return "struct{}"
	}
	rows := make([][]string, len(fields))
	for i, field := range fields {
		if field.name != "" {
			rows[i] = []string{field.name}
		}
		rows[i] = append(rows[i], field.typeName)
		if tag := field.tag; tag != "" && strconv.CanBackquote(tag) && !strings.ContainsFunc(tag, isHidden) {
			rows[i] = append(rows[i], "`"+tag+"`")
		} else if tag != "" {
			rows[i] = append(rows[i], quote(tag))
		}
	}
	only := fields[0]
	if len(fields) == 1 && only.tag == "" && min(len(only.name), 1)+len(only.typeName) <= oneLineLimit &&
		!strings.Contains(only.typeName, "\n") {
		return "struct{ " + strings.Join(rows[0], " ") + " }"
	}
	return "struct {" + alignFields(rows) + "\n}"
}
