package main

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// A draft is a Go file, and the text that is to be inserted in it.
type draft struct {
	text       []byte
	syntax     *ast.File
	insertions []insertion
}

type insertion struct {
	at   token.Pos
	text string
}

func (d *draft) insert(at token.Pos, text string) {
	d.insertions = append(d.insertions, insertion{at, text})
}

func (d *draft) offset(at token.Pos) int { return int(at - d.syntax.FileStart) }

func (d *draft) source(n ast.Node) string { return string(d.text[d.offset(n.Pos()):d.offset(n.End())]) }

// rewrite returns the file at path with the edits of p, or nil if none of them is in it. It adds
// to fitted the number of places in which it made each edit.
func rewrite(path string, text []byte, p patch, fitted []int) ([]byte, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil, err
	}
	d := &draft{text: text, syntax: syntax}
	ast.Inspect(syntax, func(n ast.Node) bool {
		name := ""
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			name = "type " + n.Name.Name
		case *ast.FuncDecl:
			name = functionName(n)
			if p.atomic {
				hookAtomic(d, n)
			}
		}
		for i, e := range p.edits {
			if e.function == name {
				fitted[i] += d.edit(n, e)
			}
		}
		return false
	})
	if len(d.insertions) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(d.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	edited, copied := bytes.NewBuffer(lineDirective(path, filepath.Base(path))), 0
	for _, in := range d.insertions {
		edited.Write(text[copied:d.offset(in.at)])
		edited.WriteString(in.text)
		copied = d.offset(in.at)
	}
	edited.Write(text[copied:])
	return edited.Bytes(), nil
}

// lineDirective returns the line that makes a file pass for the named one in the folder of sibling.
func lineDirective(sibling, name string) []byte {
	dir, _ := filepath.Abs(filepath.Dir(sibling)) // Without a working folder, no tool could have been started.
	return []byte("//line " + filepath.Join(dir, name) + ":1:1\n")
}

// functionName returns a name such as "gopark" or "Mutex.Lock".
func functionName(f *ast.FuncDecl) string {
	name := f.Name.Name
	if f.Recv != nil {
		ast.Inspect(f.Recv.List[0].Type, func(n ast.Node) bool {
			if receiver, ok := n.(*ast.Ident); ok && name == f.Name.Name {
				name = receiver.Name + "." + name
			}
			return true
		})
	}
	return name
}

// edit makes e in a declaration, and returns the number of places in which it did.
func (d *draft) edit(declaration ast.Node, e edit) (places int) {
	if spec, ok := declaration.(*ast.TypeSpec); ok {
		d.insert(spec.End()-1, e.after)
		return 1
	}
	body := declaration.(*ast.FuncDecl).Body
	switch {
	case body == nil:
		return 0
	case e.statement == "":
		d.insert(body.Lbrace+1, e.before)
		d.insert(body.Rbrace, e.after)
		return 1
	}
	ast.Inspect(body, func(n ast.Node) bool {
		if _, ok := n.(ast.Stmt); ok && strings.HasPrefix(d.source(n), e.statement) {
			d.insert(n.Pos(), e.before)
			d.insert(n.End(), e.after)
			places++
		}
		return true
	})
	return places
}
