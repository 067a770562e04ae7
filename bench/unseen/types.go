package unseen

type kind int

const (
	intKind kind = iota
	boolKind
	topKind
	bottomKind
	unknownKind
	pairKind
	funcKind
)

// A typ has an id if it is an unknown, and two parts if it is a pair or a function.
type typ struct {
	kind kind
	id   int
	a, b *typ
}

type bindings map[int]*typ

func (s bindings) resolve(t *typ) *typ {
	for t.kind == unknownKind && s[t.id] != nil {
		t = s[t.id]
	}
	return t
}

func (s bindings) occurs(id int, t *typ) bool {
	if t.kind == unknownKind {
		return t.id == id
	}
	return t.a != nil && (s.occurs(id, t.a) || s.occurs(id, t.b))
}

// unify gives up on types that are nested deeper than fuel.
func (s bindings) unify(x, y *typ, fuel int) bool {
	x, y = s.resolve(x), s.resolve(y)
	if y.kind == unknownKind {
		x, y = y, x
	}
	switch {
	case x.kind == unknownKind && y.kind == unknownKind && x.id == y.id:
		return true
	case x.kind == unknownKind:
		if s.occurs(x.id, y) {
			return false
		}
		s[x.id] = y
		return true
	case x.kind != y.kind || fuel == 0:
		return false
	}
	return x.a == nil || s.unify(x.a, y.a, fuel-1) && s.unify(x.b, y.b, fuel-1)
}

func subtype(x, y *typ) bool {
	switch {
	case x.kind == bottomKind || y.kind == topKind:
		return true
	case x.kind != y.kind:
		return false
	case x.kind == funcKind:
		return subtype(y.a, x.a) && subtype(x.b, y.b)
	}
	return x.a == nil || subtype(x.a, y.a) && subtype(x.b, y.b)
}

func commonSupertype(x, y *typ) *typ {
	switch {
	case subtype(x, y):
		return y
	case subtype(y, x):
		return x
	case x.kind != y.kind:
		return &typ{kind: topKind}
	case x.kind == funcKind:
		return &typ{kind: funcKind, a: commonSubtype(x.a, y.a), b: commonSupertype(x.b, y.b)}
	}
	return &typ{kind: pairKind, a: commonSupertype(x.a, y.a), b: commonSupertype(x.b, y.b)}
}

func commonSubtype(x, y *typ) *typ {
	switch {
	case subtype(x, y):
		return x
	case subtype(y, x):
		return y
	case x.kind != y.kind:
		return &typ{kind: bottomKind}
	}
	return &typ{kind: x.kind, a: commonSubtype(x.a, y.a), b: commonSubtype(x.b, y.b)}
}

type form int

const (
	intForm form = iota
	boolForm
	pairForm
	firstForm
	secondForm
	ifForm
)

type term struct {
	form  form
	n     int
	parts []*term
}

func equalTypes(x, y *typ) bool {
	return x.kind == y.kind && (x.a == nil || equalTypes(x.a, y.a) && equalTypes(y.b, y.b))
}

// infer returns the type of e, or nil if it has none.
func infer(e *term) *typ {
	var parts []*typ
	for _, part := range e.parts {
		t := infer(part)
		if t == nil {
			return nil
		}
		parts = append(parts, t)
	}
	switch {
	case e.form == intForm:
		return &typ{kind: intKind}
	case e.form == boolForm:
		return &typ{kind: boolKind}
	case e.form == pairForm:
		return &typ{kind: pairKind, a: parts[0], b: parts[1]}
	case e.form == firstForm:
		return parts[0].a
	case e.form == secondForm:
		return parts[0].b
	case parts[0].kind == boolKind && equalTypes(parts[1], parts[2]):
		return parts[1]
	}
	return nil
}

func reduce(e *term) *term {
	switch e.form {
	case pairForm:
		return &term{form: pairForm, parts: []*term{reduce(e.parts[0]), reduce(e.parts[1])}}
	case firstForm:
		return reduce(e.parts[0]).parts[0]
	case secondForm:
		return reduce(e.parts[0]).parts[1]
	case ifForm:
		if reduce(e.parts[0]).n != 0 {
			return reduce(e.parts[1])
		}
		return reduce(e.parts[2])
	}
	return e
}
