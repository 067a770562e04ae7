package gosrc

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// A slot is what the surrounding source says about a value's type.
type slot struct {
	typed  bool // the type is known, so that nil or an untyped constant will do
	elided bool // a composite literal may leave out its type
}

var (
	alone     = slot{}
	inField   = slot{typed: true}
	inElement = slot{typed: true, elided: true}
)

// A snapshot turns one value into nodes.
type snapshot struct {
	scope
	references
	checkedZones map[*time.Location]bool
	// replace, if set, may give the text of a value.
	replace func(reflect.Value) (string, bool)
}

func (s *snapshot) value(v reflect.Value, at slot) *node {
	if !v.IsValid() {
		return text("nil")
	}
	if v.Kind() == reflect.Interface {
		return s.boxed(v.Elem())
	}
	if s.replace != nil {
		if replaced, ok := s.replace(v); ok {
			return prose(replaced)
		}
	}
	if isNil(v) {
		return s.constant(text("nil"), v.Type(), nil, at)
	}
	if v.Type().Implements(reflect.TypeFor[describer]()) {
		return s.described(v)
	}
	if special := s.special(v, at); special != nil {
		return special
	}
	switch v.Kind() {
	case reflect.Pointer:
		return s.follow(v, at, s.pointer)
	case reflect.Slice:
		return s.follow(v, at, s.sequence)
	case reflect.Map:
		return s.follow(v, at, s.mapLiteral)
	case reflect.Array:
		return s.sequence(v, at)
	case reflect.Struct:
		return s.structLiteral(v, at)
	case reflect.Chan:
		s.inexact = true
		return textf("make(%s, %d)", s.typeName(v.Type()), v.Cap())
	case reflect.Func, reflect.UnsafePointer:
		return s.omitted(v.Type(), "not nil")
	}
	return s.scalar(v, at)
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return v.IsNil()
	}
	return false
}

// follow builds the node for a pointer, slice, map or interface's contents.
func (s *snapshot) follow(v reflect.Value, at slot, build func(reflect.Value, slot) *node) *node {
	id := s.identify(v)
	if s.open[id] {
		return s.omitted(v.Type(), "cycle")
	}
	if first, ok := s.done[occurrence{id, at}]; ok {
		return s.again(v, first)
	}
	if len(s.open) >= maxDepth {
		return s.omitted(v.Type(), "deeper levels left out")
	}
	put(&s.open, id, true)
	pointers, variables := s.pointers, s.variables
	n := build(v, at)
	delete(s.open, id)
	put(&s.done, occurrence{id, at}, shown{n, s.pointers > pointers, s.variables > variables})
	return n
}

// again returns the node for another occurrence of v.
func (s *snapshot) again(v reflect.Value, first shown) *node {
	s.inexact = s.inexact || first.hasVariables
	if first.hasPointers {
		s.pointers++
	}
	n := first.node
	if n.size <= shortRepeat {
		return n
	}
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || s.repeated+n.size > maxRepeated {
		return s.omitted(v.Type(), "same as earlier")
	}
	s.repeated += n.size
	return n
}

// boxed prints what an interface holds. Copies of an interface share that.
func (s *snapshot) boxed(v reflect.Value) *node {
	if v.Kind() == reflect.Struct || v.Kind() == reflect.Array {
		return s.follow(v, alone, s.value)
	}
	return s.value(v, alone)
}

func (s *snapshot) convert(n *node, t reflect.Type) *node {
	return wrapper(s.conversionName(t)+"(", n, ")")
}

func (s *snapshot) conversionName(t reflect.Type) string {
	name := s.typeName(t)
	// A type that starts with an operator or ends in a func type is ambiguous.
	if strings.HasPrefix(name, "*") || t.Name() == "" && (t.Kind() == reflect.Chan || strings.Contains(name, "func(")) {
		return "(" + name + ")"
	}
	return name
}

// omitted stands for a value that is not shown.
func (s *snapshot) omitted(t reflect.Type, why string) *node {
	s.inexact = true
	switch {
	case hasLiteral(t):
		return textf("%s{ %s }", s.typeName(t), comment(why))
	case t.Kind() == reflect.Pointer && hasLiteral(t.Elem()):
		return textf("&%s{ %s }", s.typeName(t.Elem()), comment(why))
	}
	return textf("%s( %s )", s.conversionName(t), comment(why))
}

func hasLiteral(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.Struct || kind == reflect.Array || kind == reflect.Slice || kind == reflect.Map
}

func (s *snapshot) described(v reflect.Value) *node {
	s.inexact = true
	if description, ok := ask(v, func(d describer) string { return d.Describe(Opaque{}) }); ok {
		return prose(description)
	}
	return s.omitted(v.Type(), "opaque")
}

// ask calls a method of v. ok is false if v lacks it, came from an unexported
// field, or panics.
func ask[I any](v reflect.Value, method func(I) string) (answer string, ok bool) {
	if !v.CanInterface() {
		return "", false
	}
	receiver, ok := v.Interface().(I)
	if !ok {
		return "", false
	}
	defer func() { ok = recover() == nil }()
	return method(receiver), true
}

func (s *snapshot) pointer(v reflect.Value, at slot) *node {
	if v.Type().Name() == "" {
		return s.addressOf(v.Elem(), at.elided)
	}
	if at.typed {
		return s.addressOf(v.Elem(), false)
	}
	return s.convert(s.addressOf(v.Elem(), false), v.Type())
}

func (s *snapshot) addressOf(target reflect.Value, elided bool) *node {
	t := target.Type()
	if t.Kind() == reflect.Interface && target.IsNil() {
		return textf("new(%s)", s.typeName(t))
	}
	switch inner := s.value(target, slot{elided: elided && hasLiteral(t)}); {
	case t.Kind() == reflect.Interface:
		return wrapper("new(", s.convert(inner, t), ")")
	case inner.isList() && elided:
		return inner
	case inner.isList(), hasLiteral(t) && inner.form == formText && strings.HasSuffix(inner.open, "}"):
		return wrapper("&", inner, "")
	default:
		return wrapper("new(", inner, ")")
	}
}

func (s *snapshot) literalName(t reflect.Type, at slot) string {
	if at.elided {
		return ""
	}
	return s.typeName(t)
}

// hexBytes spares a large []byte a node for each element.
var hexBytes = sync.OnceValue(func() []*node {
	nodes := make([]*node, math.MaxUint8+1)
	for b := range nodes {
		nodes[b] = textf("0x%02x", b)
	}
	return nodes
})

func (s *snapshot) sequence(v reflect.Value, at slot) *node {
	holdsBytes := v.Type().Elem() == reflect.TypeFor[byte]()
	if holdsBytes && v.Kind() == reflect.Slice && isText(v.Bytes()) {
		return s.convert(quoted(string(v.Bytes())), v.Type())
	}
	items := make([]*node, v.Len())
	for i := range items {
		if holdsBytes {
			items[i] = hexBytes()[v.Index(i).Uint()]
		} else {
			items[i] = s.value(v.Index(i), inElement)
		}
	}
	return list(formList, s.literalName(v.Type(), at), nil, items)
}

func (s *snapshot) mapLiteral(v reflect.Value, at slot) *node {
	entries := make([]entry, 0, v.Len())
	for key, value := range v.Seq2() {
		entries = append(entries, entry{key: key, value: value})
	}
	// The walk goes in order too, since it shows a shared value at its first place.
	slices.SortFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	for i := range entries {
		e := &entries[i]
		pointers := s.pointers
		e.keyNode = s.value(e.key, inElement)
		s.inexact = s.inexact || s.pointers > pointers
		e.valueNode = s.value(e.value, inElement)
	}
	slices.SortFunc(entries, compareEntries)
	keys, items := make([]*node, len(entries)), make([]*node, len(entries))
	for i, e := range entries {
		keys[i], items[i] = e.keyNode, e.valueNode
	}
	return list(formList, s.literalName(v.Type(), at), keys, items)
}

func (s *snapshot) structLiteral(v reflect.Value, at slot) *node {
	if summary, ok := s.summary(v); ok {
		return s.omitted(v.Type(), summary)
	}
	var keys, items []*node
	for field, value := range v.Fields() {
		if field.Name != "_" && !isZero(value) && !isBookkeeping(v.Type(), field) {
			s.inexact = s.inexact || s.isForeign(field.PkgPath)
			keys, items = append(keys, text(field.Name)), append(items, s.value(value, inField))
			keys[len(keys)-1].holdsStruct = field.Type.Kind() == reflect.Struct
		}
	}
	return list(formFields, s.literalName(v.Type(), at), keys, items)
}

// summary returns what a struct says about itself, if its fields are all unexported
// and belong to another package.
func (s *snapshot) summary(v reflect.Value) (string, bool) {
	for field := range v.Type().Fields() {
		if !s.isForeign(field.PkgPath) || isBookkeeping(v.Type(), field) {
			return "", false
		}
	}
	if isZero(v) {
		return "", false
	}
	if v.CanAddr() {
		v = v.Addr()
	}
	if message, ok := ask(v, error.Error); ok {
		return message, true
	}
	return ask(v, fmt.Stringer.String)
}

// isZero differs from reflect's in that -0 is not zero.
func isZero(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(v.Float()) == 0
	case reflect.Complex64, reflect.Complex128:
		return math.Float64bits(real(v.Complex()))|math.Float64bits(imag(v.Complex())) == 0
	case reflect.Array:
		for i := range v.Len() {
			if !isZero(v.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Struct:
		for i := range v.NumField() {
			if !isZero(v.Field(i)) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}
