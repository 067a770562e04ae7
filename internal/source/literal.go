package source

import "go/ast"

// literalTypes tells struct literals, whose keys are names, from map and slice
// literals, whose keys are values.
type literalTypes struct {
	declared map[string]ast.Expr
	elided   map[ast.Expr]ast.Expr // the types that outer literals give their elements
}

func newLiteralTypes(file *ast.File) literalTypes {
	types := literalTypes{map[string]ast.Expr{}, map[ast.Expr]ast.Expr{}}
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			types.declared[spec.Name.Name] = spec.Type
		}
	}
	return types
}

// isStruct must see outer literals before inner ones. It takes a type from
// another file for a struct.
func (types literalTypes) isStruct(literal *ast.CompositeLit) bool {
	typ := literal.Type
	if typ == nil {
		typ = types.elided[literal]
	}
	if name, ok := uninstantiated(typ).(*ast.Ident); ok {
		typ = types.declared[name.Name]
	}
	var elementType ast.Expr
	switch typ := typ.(type) {
	case *ast.MapType:
		elementType = typ.Value
	case *ast.ArrayType:
		elementType = typ.Elt
	default:
		return true
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		types.elided[element] = elementType
	}
	return false
}
