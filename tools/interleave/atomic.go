package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// hookAtomic makes a scheduling point of f, if it is an operation of package sync/atomic.
//
// The methods are ordinary Go. The functions are assembly, under symbols that the runtime also
// uses. So each declaration of one gets another name and keeps its symbol, and a new function
// with the old name and another symbol calls it.
func hookAtomic(d *draft, f *ast.FuncDecl) {
	name := f.Name.Name
	if !f.Name.IsExported() || strings.HasPrefix(functionName(f), "noCopy.") {
		return
	}
	operation := "atomic." + functionName(f)
	hooks := around(operation)
	if strings.HasPrefix(name, "Load") {
		hooks = before(operation)
	}
	if f.Body != nil {
		d.insert(f.Body.Lbrace+1, hooks)
		return
	}
	var arguments []string
	for _, field := range f.Type.Params.List {
		for _, parameter := range field.Names {
			arguments = append(arguments, parameter.Name)
		}
	}
	call := fmt.Sprintf("raw%s(%s)", name, strings.Join(arguments, ", "))
	if f.Type.Results != nil {
		call = "return " + call
	}
	if name == "AddUint32" || name == "StoreUint32" {
		hooks = fmt.Sprintf("if !interleaveIsCounter(%s) { %s}; ", arguments[0], hooks) // These also count coverage.
	}
	if len(d.insertions) == 0 {
		d.insert(d.syntax.Name.End(), `; import _ "unsafe"`) // A file needs it for go:linkname.
	}
	linksName := func(c *ast.Comment) bool {
		return strings.HasPrefix(c.Text, "//go:linkname") && strings.HasSuffix(c.Text, " "+name)
	}
	for _, group := range d.syntax.Comments {
		if i := slices.IndexFunc(group.List, linksName); i >= 0 {
			d.insert(group.List[i].Slash, "// ") // A name can have only one such directive.
		}
	}
	d.insert(f.Name.Pos(), "raw")
	d.insert(d.syntax.FileEnd, fmt.Sprintf("\n//go:linkname raw%[1]s sync/atomic.%[1]s\n//go:linkname %[1]s sync/atomic.%[1]s.hooked\n%s { %s%s }\n",
		name, d.source(f), hooks, call))
}
