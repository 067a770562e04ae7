package source

import (
	"go/ast"
	"slices"
)

// DrawsAfter reports whether the innermost function around a line could draw
// again once that line has run: on a later line, or in another round of a loop.
// Calls of functions in the same file are followed. A loop over T.Loop has no
// further round that counts. known is false if there is no source, or no
// function at that line.
func DrawsAfter(file string, line int) (yes, known bool) {
	f := load(file)
	if f == nil {
		return false, false
	}
	return f.drawsAfter(line)
}

func (f *parsedFile) drawsAfter(line int) (yes, known bool) {
	body := f.bodyAround(line)
	if body == nil {
		return false, false
	}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if calleeName(n) == ".Steps" && f.callLine(n) == line {
				return false // Its rules draw only in steps, and an example lists all of those.
			}
			yes = yes || f.callLine(n) > line && f.draws(n)
		case *ast.ForStmt:
			yes = yes || f.spans(n, line) && slices.ContainsFunc([]ast.Node{n.Cond, n.Post, n.Body}, f.containsDraw)
		case *ast.RangeStmt:
			over, isCall := ast.Unparen(n.X).(*ast.CallExpr)
			if !isCall || !isLoop(over) {
				yes = yes || f.spans(n, line) && f.containsDraw(n.Body)
			}
		}
		return !yes
	})
	return yes, true
}

// bodyAround returns the body of the function that a line belongs to, or nil.
func (f *parsedFile) bodyAround(line int) (body *ast.BlockStmt) {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		if n == nil || !f.spans(n, line) {
			return false
		}
		switch n := n.(type) {
		case *ast.FuncDecl:
			body = n.Body
		case *ast.FuncLit:
			if body == nil || f.owns(n, line) {
				body = n.Body
			}
		}
		return true
	})
	return body
}

// owns reports whether a line that literal spans is its own. It shares its first
// and last lines with the function around it, and wins them only with a
// statement there and a *T of its own: other literals there are mere callbacks.
func (f *parsedFile) owns(literal *ast.FuncLit, line int) bool {
	if f.line(literal.Body.Lbrace) < line && line < f.line(literal.Body.Rbrace) {
		return true
	}
	return slices.ContainsFunc(literal.Type.Params.List, isPointerToT) &&
		slices.ContainsFunc(literal.Body.List, func(s ast.Stmt) bool { return f.spans(s, line) })
}

func isPointerToT(param *ast.Field) bool {
	pointer, ok := param.Type.(*ast.StarExpr)
	if !ok {
		return false
	}
	name, ok := pointer.X.(*ast.Ident)
	if qualified, isQualified := pointer.X.(*ast.SelectorExpr); isQualified {
		name, ok = qualified.Sel, true
	}
	return ok && name.Name == "T"
}

func (f *parsedFile) draws(call *ast.CallExpr) bool {
	return makesChoices(call) || f.drawers[calleeName(call)]
}

func (f *parsedFile) containsDraw(root ast.Node) bool {
	if root == nil {
		return false
	}
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && f.draws(call) {
			return true
		}
	}
	return false
}

// findDrawers returns the file's functions, methods and named func literals that
// draw, by themselves or through each other.
func findDrawers(file *ast.File) map[string]bool {
	var pending []string
	callers := map[string][]string{}
	for name, bodies := range namedBodies(file) {
		for _, body := range bodies {
			for n := range ast.Preorder(body) {
				if call, ok := n.(*ast.CallExpr); ok && makesChoices(call) {
					pending = append(pending, name)
				} else if ok {
					callers[calleeName(call)] = append(callers[calleeName(call)], name)
				}
			}
		}
	}
	drawers := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !drawers[name] {
			drawers[name] = true
			pending = append(pending, callers[name]...)
		}
	}
	return drawers
}

// namedBodies returns the file's functions by the names that calleeName gives.
func namedBodies(file *ast.File) map[string][]*ast.BlockStmt {
	bodies := map[string][]*ast.BlockStmt{}
	for n := range ast.Preorder(file) {
		if function, ok := n.(*ast.FuncDecl); ok && function.Body != nil {
			name := function.Name.Name
			if function.Recv != nil {
				name = "." + name
			}
			bodies[name] = append(bodies[name], function.Body)
		}
		targets, values := assignments(n)
		for i, value := range values {
			variable, isVariable := targets[i].(*ast.Ident)
			if literal, ok := value.(*ast.FuncLit); ok && isVariable {
				bodies[variable.Name] = append(bodies[variable.Name], literal.Body)
			}
		}
	}
	return bodies
}
