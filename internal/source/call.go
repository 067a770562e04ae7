package source

import "go/ast"

// calleeName returns "f" for a call of f, ".m" for a call of x.m, and "" for
// any other call.
func calleeName(call *ast.CallExpr) string {
	switch callee := uninstantiated(call.Fun).(type) {
	case *ast.Ident:
		return callee.Name
	case *ast.SelectorExpr:
		return "." + callee.Sel.Name
	}
	return ""
}

// uninstantiated returns e without parentheses and type arguments.
func uninstantiated(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	default:
		return e
	}
}

// isDraw reports whether call returns a drawn value.
func isDraw(call *ast.CallExpr) bool {
	name := calleeName(call)
	return (name == ".Draw" || name == ".Chance") && len(call.Args) == 1
}

func isLoop(call *ast.CallExpr) bool { return calleeName(call) == ".Loop" && len(call.Args) == 2 }

// makesChoices reports whether call is one of the library's that draw.
func makesChoices(call *ast.CallExpr) bool {
	name := calleeName(call)
	if name == ".Go" && len(call.Args) == 1 {
		// The function that sync.WaitGroup.Go takes has no parameter.
		literal, ok := call.Args[0].(*ast.FuncLit)
		return !ok || literal.Type.Params.NumFields() > 0
	}
	return name == ".Steps" || isDraw(call) || isLoop(call)
}
