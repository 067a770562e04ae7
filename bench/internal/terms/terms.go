// Package terms has a simply typed lambda calculus with booleans and de Bruijn indices. Its
// mutants and properties follow the STLC workload of ETNA (Shi et al., ICFP 2023).
package terms

// A typ is a function type, and nil is the type of booleans.
type typ struct{ from, to *typ }

func sameType(a, b *typ) bool {
	if a == nil || b == nil {
		return a == b
	}
	return sameType(a.from, b.from) && sameType(a.to, b.to)
}

// A term is a boolean, a variable, a lambda or an application.
type term interface{ size() int }

type (
	boolean bool
	// A variable is the number of lambdas between it and the one that binds it.
	variable int
	lambda   struct {
		parameter *typ
		body      term
	}
	application struct{ function, argument term }
)

func (boolean) size() int       { return 1 }
func (variable) size() int      { return 1 }
func (e lambda) size() int      { return 1 + e.body.size() }
func (e application) size() int { return 1 + e.function.size() + e.argument.size() }

// A scope has the type of each variable, the innermost first.
type scope []*typ

func (s scope) with(parameter *typ) scope { return append(scope{parameter}, s...) }

// typeOf returns the type of e, and whether it has one.
func (s scope) typeOf(e term) (*typ, bool) {
	switch e := e.(type) {
	case variable:
		if e < 0 || int(e) >= len(s) {
			return nil, false
		}
		return s[e], true
	case lambda:
		result, ok := s.with(e.parameter).typeOf(e.body)
		return &typ{e.parameter, result}, ok
	case application:
		function, ok := s.typeOf(e.function)
		if !ok || function == nil {
			return nil, false
		}
		argument, ok := s.typeOf(e.argument)
		return function.to, ok && sameType(function.from, argument)
	}
	return nil, true
}

// A mutant is an evaluator with a planted bug. The zero mutant is the correct evaluator.
type mutant string

const (
	shiftVarNone        mutant = "shift_var_none"
	shiftVarAll         mutant = "shift_var_all"
	shiftVarLeq         mutant = "shift_var_leq"
	shiftAbsNoIncr      mutant = "shift_abs_no_incr"
	substVarAll         mutant = "subst_var_all"
	substVarNone        mutant = "subst_var_none"
	substAbsNoShift     mutant = "subst_abs_no_shift"
	substAbsNoIncr      mutant = "subst_abs_no_incr"
	substTopNoShift     mutant = "substTop_no_shift"
	substTopNoShiftBack mutant = "substTop_no_shift_back"
)

var mutants = []mutant{
	shiftVarNone, shiftVarAll, shiftVarLeq, shiftAbsNoIncr,
	substVarAll, substVarNone, substAbsNoShift, substAbsNoIncr, substTopNoShift, substTopNoShiftBack,
}

// shift adds by to each variable of e that is at least cutoff.
func (m mutant) shift(by, cutoff variable, e term) term {
	switch e := e.(type) {
	case variable:
		free := e >= cutoff
		switch m {
		case shiftVarNone:
			free = false
		case shiftVarAll:
			free = true
		case shiftVarLeq:
			free = e > cutoff
		}
		if free {
			return e + by
		}
	case lambda:
		if m != shiftAbsNoIncr {
			cutoff++
		}
		return lambda{e.parameter, m.shift(by, cutoff, e.body)}
	case application:
		return application{m.shift(by, cutoff, e.function), m.shift(by, cutoff, e.argument)}
	}
	return e
}

// substitute replaces the variable v in e with value.
func (m mutant) substitute(v variable, value, e term) term {
	switch e := e.(type) {
	case variable:
		if m == substVarAll || e == v && m != substVarNone {
			return value
		}
	case lambda:
		if m != substAbsNoIncr {
			v++
		}
		if m != substAbsNoShift {
			value = m.shift(1, 0, value)
		}
		return lambda{e.parameter, m.substitute(v, value, e.body)}
	case application:
		return application{m.substitute(v, value, e.function), m.substitute(v, value, e.argument)}
	}
	return e
}

// apply returns the body of a lambda with argument in place of its parameter.
func (m mutant) apply(body, argument term) term {
	if m == substTopNoShift {
		return m.substitute(0, argument, body)
	}
	result := m.substitute(0, m.shift(1, 0, argument), body)
	if m == substTopNoShiftBack {
		return result
	}
	return m.shift(-1, 0, result)
}

// step reduces every application of a lambda in e at once, and reports whether there was one.
func (m mutant) step(e term) (term, bool) {
	switch e := e.(type) {
	case lambda:
		body, reduced := m.step(e.body)
		return lambda{e.parameter, body}, reduced
	case application:
		argument, argumentReduced := m.step(e.argument)
		if f, ok := e.function.(lambda); ok {
			body, _ := m.step(f.body)
			return m.apply(body, argument), true
		}
		function, functionReduced := m.step(e.function)
		return application{function, argument}, functionReduced || argumentReduced
	}
	return e, false
}

// maxSize ends the reduction of a term that keeps growing, as it can under a mutant.
const maxSize = 2000

// preserves reports whether the closed term e still has its type after at most the given steps.
func (m mutant) preserves(e term, steps int) bool {
	before, _ := scope{}.typeOf(e)
	for reduced := true; reduced && steps > 0 && e.size() <= maxSize; steps-- {
		e, reduced = m.step(e)
	}
	after, ok := scope{}.typeOf(e)
	return ok && sameType(before, after)
}
