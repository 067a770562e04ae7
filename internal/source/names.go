package source

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// DrawNames returns an entry for each call of Draw or Chance that the runtime
// attributes to a line, in the order of evaluation. The entry is the variable or
// field that receives the drawn value, or "" if none does. Draws inside a
// generator's func literal are left out if the line also has one outside it.
func DrawNames(file string, line int) []string {
	f := load(file)
	if f == nil {
		return nil
	}
	return slices.Clone(f.names[line])
}

type draw struct {
	call  *ast.CallExpr
	depth int // how many generators' func literals enclose it
}

func (f *parsedFile) nameDraws() map[int][]string {
	targets := findTargets(f.syntax)
	names := map[int][]string{}
	for line, draws := range f.drawsByLine() {
		// A call follows those in its receiver and arguments, which end sooner.
		slices.SortFunc(draws, func(a, b draw) int { return cmp.Compare(a.call.Rparen, b.call.Rparen) })
		outermost := slices.MinFunc(draws, func(a, b draw) int { return cmp.Compare(a.depth, b.depth) })
		for _, d := range draws {
			if d.depth > outermost.depth {
				continue
			}
			name := ""
			if target := targets[d.call]; target != nil && f.textOf(target) != "_" {
				name = f.textOf(target)
			}
			names[line] = append(names[line], name)
		}
	}
	return names
}

func (f *parsedFile) drawsByLine() map[int][]draw {
	draws := map[int][]draw{}
	var visit func(root ast.Node, depth int, inGenerator bool)
	visit = func(root ast.Node, depth int, inGenerator bool) {
		ast.Inspect(root, func(n ast.Node) bool {
			if literal, ok := n.(*ast.FuncLit); ok && inGenerator {
				visit(literal.Body, depth+1, false)
				return false
			}
			call, ok := n.(*ast.CallExpr)
			if !ok {
				return true
			}
			if isDraw(call) {
				draws[f.callLine(call)] = append(draws[f.callLine(call)], draw{call, depth})
			}
			visit(call.Fun, depth, inGenerator || isDraw(call))
			for _, arg := range call.Args {
				visit(arg, depth, inGenerator || calleeName(call) == ".Custom" || calleeName(call) == "Custom")
			}
			return false
		})
	}
	visit(f.syntax, 0, false)
	return draws
}

// findTargets maps each expression that is assigned to what it is assigned to.
func findTargets(file *ast.File) map[ast.Expr]ast.Expr {
	targets := map[ast.Expr]ast.Expr{}
	literals := newLiteralTypes(file)
	for n := range ast.Preorder(file) {
		assigned, values := assignments(n)
		for i, value := range values {
			targets[ast.Unparen(value)] = assigned[i]
		}
		if literal, ok := n.(*ast.CompositeLit); ok && literals.isStruct(literal) {
			for _, element := range literal.Elts {
				if field, ok := element.(*ast.KeyValueExpr); ok && is[*ast.Ident](field.Key) {
					targets[ast.Unparen(field.Value)] = field.Key
				}
			}
		}
	}
	return targets
}

// assignments returns the targets of the plain assignments that n makes, and
// the value of each.
func assignments(n ast.Node) (targets, values []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if len(n.Lhs) == len(n.Rhs) && (n.Tok == token.ASSIGN || n.Tok == token.DEFINE) {
			return n.Lhs, n.Rhs
		}
	case *ast.ValueSpec:
		if len(n.Names) == len(n.Values) {
			for _, name := range n.Names {
				targets = append(targets, name)
			}
			return targets, n.Values
		}
	}
	return nil, nil
}

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}
