package terms

import (
	"fmt"

	"github.com/purehegel/purehegel/bench/internal/both"
)

var booleans = both.Map(both.Bool(), func(b bool) term { return boolean(b) })

// typesTo generates the types of at most the given depth.
func typesTo(depth int) both.Gen[*typ] {
	if depth == 0 {
		return both.Just[*typ](nil)
	}
	part := typesTo(depth - 1)
	return both.OneOf(typesTo(0), both.Custom(func(t both.T) *typ { return &typ{part.Draw(t), part.Draw(t)} }))
}

var types = typesTo(2)

// drawOfType draws a term that has the type want in s, with applications nested at most depth deep.
func drawOfType(t both.T, s scope, want *typ, depth int) term {
	forms := []func(both.T) term{func(t both.T) term {
		if want == nil {
			return booleans.Draw(t)
		}
		return lambda{want.from, drawOfType(t, s.with(want.from), want.to, depth)}
	}}
	var variables []variable
	for i, have := range s {
		if sameType(have, want) {
			variables = append(variables, variable(i))
		}
	}
	if len(variables) > 0 {
		forms = append(forms, func(t both.T) term { return both.Pick(t, variables) })
	}
	if depth > 0 {
		forms = append(forms, func(t both.T) term {
			from := types.Draw(t)
			return application{drawOfType(t, s, &typ{from, want}, depth-1), drawOfType(t, s, from, depth-1)}
		})
	}
	return both.Choose(t, forms...)
}

// drawBuilt draws a type, and builds a closed term of it.
func drawBuilt(t both.T) term { return drawOfType(t, nil, types.Draw(t), 4) }

var rawTerms = both.Recursive(
	both.OneOf(booleans, both.Map(both.Range(0, 3), func(i int) term { return variable(i) })),
	func(t both.T, child both.Gen[term]) term { return lambda{types.Draw(t), child.Draw(t)} },
	func(t both.T, child both.Gen[term]) term { return application{child.Draw(t), child.Draw(t)} })

// drawFiltered draws any term, and rejects the case unless it is closed and has a type.
func drawFiltered(t both.T) term {
	e := rawTerms.Draw(t)
	_, ok := scope{}.typeOf(e)
	t.Assume(ok)
	return e
}

// group has two tasks for each of bugs: a term keeps its type after one step, and after 40.
func group(style string, draw func(both.T) term, bugs []mutant) both.Group {
	g := both.Group{Name: style}
	for _, m := range bugs {
		for _, steps := range []int{1, 40} {
			holds := func(t both.T) bool { return m.preserves(draw(t), steps) }
			g.Tasks = append(g.Tasks, both.Task{Name: fmt.Sprint(style, m, steps), Holds: holds})
		}
	}
	return g
}

// Groups returns the tasks for each way of drawing a term.
func Groups() []both.Group {
	return []both.Group{group("built to a type", drawBuilt, mutants), group("filtered by Assume", drawFiltered, mutants)}
}
