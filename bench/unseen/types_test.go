package unseen

import (
	"reflect"

	"github.com/purehegel/purehegel/bench/internal/both"
)

func basic(k kind) *typ       { return &typ{kind: k} }
func unknown(id int) *typ     { return &typ{kind: unknownKind, id: id} }
func function(a, b *typ) *typ { return &typ{kind: funcKind, a: a, b: b} }

func compound(k kind) both.Branch[*typ] {
	return func(t both.T, child both.Gen[*typ]) *typ { return &typ{kind: k, a: child.Draw(t), b: child.Draw(t)} }
}

// finite reports whether t can be expanded without meeting an unknown inside its own binding.
func finite(s bindings, t *typ, open uint) bool {
	if t.kind == unknownKind {
		return s[t.id] == nil || open&(1<<t.id) == 0 && finite(s, s[t.id], open|1<<t.id)
	}
	return t.a == nil || finite(s, t.a, open) && finite(s, t.b, open)
}

func build(f form, parts ...*term) *term { return &term{form: f, parts: parts} }

func formOf(f form, arity int) both.Branch[*term] {
	return func(t both.T, child both.Gen[*term]) *term {
		e := build(f)
		for range arity {
			e.parts = append(e.parts, child.Draw(t))
		}
		return e
	}
}

func typeBugs() []bug {
	open := both.Recursive(both.OneOf(both.Just(basic(intKind)), both.Map(both.Range(0, 3), unknown)), compound(funcKind))
	basics := both.Map(both.Range(int(intKind), int(bottomKind)), func(k int) *typ { return basic(kind(k)) })
	closed := both.Recursive(basics, compound(pairKind), compound(funcKind))
	constants := both.OneOf(
		both.Map(both.Int(), func(n int) *term { return &term{form: intForm, n: n} }),
		both.Map(both.Range(0, 1), func(n int) *term { return &term{form: boolForm, n: n} }))
	terms := both.Recursive(constants, formOf(pairForm, 2), formOf(firstForm, 1), formOf(secondForm, 1), formOf(ifForm, 3))
	wellTyped := func(t both.T) *term {
		e := terms.Draw(t)
		t.Assume(infer(e) != nil)
		return e
	}
	integer, boolean, zero, no := basic(intKind), basic(boolKind), build(intForm), build(boolForm)
	return []bug{
		newBug2("occurs check ignores bindings", open, open,
			func(x, y *typ) bool {
				s := bindings{}
				return !s.unify(x, y, 12) || finite(s, x, 0)
			},
			function(unknown(0), unknown(1)), function(function(unknown(1), integer), function(unknown(0), integer)),
			fix{"\tif t.kind == unknownKind {", "\tif t = s.resolve(t); t.kind == unknownKind {"}),
		newBug2("common subtype of functions is covariant", closed, closed,
			func(x, y *typ) bool { return subtype(x, commonSupertype(x, y)) && subtype(y, commonSupertype(x, y)) },
			function(function(integer, integer), integer), function(function(boolean, integer), integer),
			fix{"return &typ{kind: bottomKind}", "return &typ{kind: bottomKind}\ncase x.kind == funcKind:\n" +
				"return &typ{kind: funcKind, a: commonSupertype(x.a, y.a), b: commonSubtype(x.b, y.b)}"}),
		newBug("branches differ in a second component", wellTyped,
			func(e *term) bool { return infer(e) == nil || reflect.DeepEqual(infer(reduce(e)), infer(e)) },
			build(ifForm, no, build(pairForm, zero, zero), build(pairForm, zero, no)),
			fix{"equalTypes(y.b, y.b)", "equalTypes(x.b, y.b)"}),
	}
}
