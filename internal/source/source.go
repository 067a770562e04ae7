// Package source reads facts from the user's source files: what draws are
// named, whether more may follow, and what pasted code can refer to.
//
// It goes by syntax alone. Each file is read once in a process. One that is
// missing or does not parse yields no facts. Every function is safe for
// concurrent use.
package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// StartDir is the package's folder under go test. It is read before any test
// can change directory.
var StartDir, _ = os.Getwd()

// Resolve returns the path at which to read file, which is a stack frame's.
// Under -trimpath that is an import path and a base name; if it is in pkgPath,
// the package under test, Resolve finds it in the directory where the process
// started. Any other file is returned as it is.
func Resolve(file, pkgPath string) string {
	dir := path.Dir(file)
	// Files that were named on the go command's line are trimmed to "./name".
	if dir != pkgPath && dir+"_test" != pkgPath && !strings.HasPrefix(file, "./") {
		return file
	}
	local := filepath.Join(StartDir, path.Base(file))
	if _, err := os.Stat(local); err != nil {
		return file
	}
	return local
}

// A parsedFile is a file's syntax and what was derived from it. It is immutable.
type parsedFile struct {
	text      []byte
	positions *token.File
	syntax    *ast.File
	names     map[int][]string // of draws, by line
	drawers   map[string]bool  // the functions that draw, as calleeName gives them
}

// files maps a path to a func() *parsedFile that does its work once.
var files sync.Map

// load returns nil if the file cannot be read or parsed.
func load(file string) *parsedFile {
	get, ok := files.Load(file)
	if !ok {
		get, _ = files.LoadOrStore(file, sync.OnceValue(func() *parsedFile {
			text, err := os.ReadFile(file)
			if err != nil {
				return nil
			}
			return parse(text)
		}))
	}
	return get.(func() *parsedFile)()
}

func parse(text []byte) *parsedFile {
	set := token.NewFileSet()
	syntax, err := parser.ParseFile(set, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	f := &parsedFile{text: text, positions: set.File(syntax.FileStart), syntax: syntax}
	f.names, f.drawers = f.nameDraws(), findDrawers(syntax)
	return f
}

func (f *parsedFile) line(pos token.Pos) int { return f.positions.PositionFor(pos, false).Line }

// callLine returns the line that the runtime reports for a call.
func (f *parsedFile) callLine(call *ast.CallExpr) int { return f.line(call.Lparen) }

// spans reports whether any of n is on a line.
func (f *parsedFile) spans(n ast.Node, line int) bool {
	return f.line(n.Pos()) <= line && line <= f.line(n.End())
}

// textOf returns the source of n, on one line.
func (f *parsedFile) textOf(n ast.Node) string {
	var joined strings.Builder
	for line := range strings.Lines(string(f.text[f.positions.Offset(n.Pos()):f.positions.Offset(n.End())])) {
		joined.WriteString(strings.TrimSpace(line))
	}
	return joined.String()
}
