// Package stack finds the user's line in a call stack.
package stack

import (
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Frame is one call site. Frames are shared and never change.
type Frame struct {
	File     string
	Line     int
	Function string
	// Place is File and Line in valid UTF-8. It identifies a bug to the engine.
	Place string
	owner owner
}

type owner uint8

const (
	user owner = iota
	dependency
	standard
	ours
	guard // the frame of Guard, below which nothing belongs to the case
)

// Unknown stands for a stack with no frame outside this module.
var Unknown = &Frame{File: "???", Line: 1, Place: "???"}

// String returns the file's base name and the line, as package testing prints them.
func (f *Frame) String() string { return path.Base(f.File) + ":" + strconv.Itoa(f.Line) }

// Package returns the import path of the frame's function.
func (f *Frame) Package() string {
	last := strings.LastIndexByte(f.Function, '/') + 1
	name, _, _ := strings.Cut(f.Function[last:], ".")
	return f.Function[:last] + strings.ReplaceAll(name, "%2e", ".")
}

// IsUsers reports whether f is in the user's own code.
func (f *Frame) IsUsers() bool { return f.owner == user }

// IsOurs reports whether f is in this library.
func (f *Frame) IsOurs() bool { return f.owner >= ours }

// IsStandard reports whether f is in the standard library.
func (f *Frame) IsStandard() bool { return f.owner == standard }

// Resolve returns the frame for a result of [runtime.Callers]. Unlike [At] it is slow, but it takes no lock.
func Resolve(pc uintptr) *Frame {
	found, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return NewFrame(found.File, found.Line, found.Function)
}

// isForeign reports whether f is neither ours nor in package runtime.
func (f *Frame) isForeign() bool { return f.owner < ours && f.Package() != "runtime" }

// startsPrimary reports whether f is at the bottom of a test's or the main goroutine.
func (f *Frame) startsPrimary() bool {
	return f.owner == standard && (f.Function == "testing.tRunner" || f.Function == "runtime.main")
}

// NewFrame returns the frame for a place that was read from text.
func NewFrame(file string, line int, function string) *Frame {
	place := strings.ToValidUTF8(file, "?") + ":" + strconv.Itoa(line)
	return &Frame{File: file, Line: line, Function: function, Place: place, owner: roots().ownerOf(file, function)}
}

// A layout is where source files were when this binary was built.
type layout struct {
	module     string // this module's folder
	std        string // GOROOT/src/, or "" under -trimpath
	mainModule string // the path of the user's module
	// undotted holds the paths of modules that have no dot, and so look like the standard library's.
	undotted []string
	guard    string // the name of Guard
}

var roots = sync.OnceValue(func() (l layout) {
	_, file := describe(reflect.ValueOf(path.Base))
	l.std = strings.TrimSuffix(file, "path/path.go")
	l.guard, file = describe(reflect.ValueOf(Guard))
	l.module = path.Dir(path.Dir(path.Dir(file)))
	if info, ok := debug.ReadBuildInfo(); ok {
		l.mainModule = info.Main.Path
		for _, module := range append(info.Deps, &info.Main) {
			if top, _, _ := strings.Cut(module.Path, "/"); !strings.Contains(top, ".") {
				l.undotted = append(l.undotted, module.Path)
			}
		}
	}
	return l
})

func describe(fn reflect.Value) (name, file string) {
	f := runtime.FuncForPC(fn.Pointer())
	file, _ = f.FileLine(f.Entry())
	return f.Name(), file
}

// ownerOf goes by the file, since an inlined closure is named after its caller.
func (l layout) ownerOf(file, function string) owner {
	top, _, _ := strings.Cut(file, "/")
	_, version, _ := strings.Cut(file, "@v")
	_, vendored, _ := strings.Cut(file, "/vendor/")
	switch {
	case function == l.guard:
		return guard
	case strings.HasSuffix(file, "_test.go"):
		return user
	case strings.HasPrefix(file, l.module+"/hegel/"), strings.HasPrefix(file, l.module+"/internal/"):
		return ours
	case l.std != "" && strings.HasPrefix(file, l.std),
		l.std == "" && !strings.Contains(top, ".") && !strings.HasPrefix(file, l.mainModule+"/") &&
			!slices.ContainsFunc(l.undotted, func(module string) bool { return strings.HasPrefix(file, module+"/") }):
		return standard
	case version != "" && '0' <= version[0] && version[0] <= '9',
		vendored != "" && !strings.HasPrefix(vendored, l.mainModule+"/") && strings.HasPrefix(function, path.Dir(path.Dir(vendored))):
		return dependency
	}
	return user
}

// Describe returns a line for each of the first frames, with its place and its function.
func Describe(frames []*Frame) (lines []string) {
	const most = 16
	for _, f := range frames[:min(len(frames), most)] {
		lines = append(lines, f.String()+"  "+f.Function[strings.LastIndexByte(f.Function, '/')+1:])
	}
	if len(frames) > most {
		lines = append(lines, "...")
	}
	return lines
}
