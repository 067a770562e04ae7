package main

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sources holds the files that are added to packages. It also holds the code that edits
// packages, so that its hash changes whenever the result of a build would.
//
//go:embed hooks/*.go compile.go edits.go rewrite.go atomic.go
var sources embed.FS

// runTool runs one tool of the Go toolchain for the go command.
func runTool(tool string, args []string) error {
	switch {
	case strings.TrimSuffix(filepath.Base(tool), ".exe") != "compile":
		return command(tool, args).Run()
	case slices.Equal(args, []string{"-V=full"}):
		return printVersion(tool)
	default:
		return compile(tool, args)
	}
}

// printVersion prints the compiler's version with a hash of the edits. The build cache would
// otherwise mix packages that were built with and without them.
func printVersion(compiler string) error {
	cmd := command(compiler, []string{"-V=full"})
	cmd.Stdout = nil
	version, err := cmd.Output()
	if err != nil {
		return err
	}
	hash := sha256.New()
	hash.Write(version)
	err = fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents, _ := sources.ReadFile(path) // An embedded file can always be read.
			hash.Write(contents)
		}
		return err
	})
	// For a development version of Go, the go command reads only a last word of this form.
	fmt.Printf("%s buildID=interleave%x\n", bytes.TrimSpace(version), hash.Sum(nil))
	return err
}

func compile(compiler string, args []string) error {
	valueOf := func(flag string) string {
		if i := slices.Index(args, flag); 0 <= i && i+1 < len(args) {
			return args[i+1]
		}
		return ""
	}
	pkg := valueOf("-p")
	if !slices.Contains(args, "-std") && !strings.HasPrefix(pkg, "github.com/ebitengine/purego") {
		// The compiler would otherwise turn a call of a function of sync/atomic into an instruction.
		args = slices.Insert(args, 0, "-d=ssa/intrinsics/off")
	}
	p, edited := patches[pkg]
	if !edited {
		return command(compiler, args).Run()
	}
	first := len(args)
	for first > 0 && strings.HasSuffix(args[first-1], ".go") {
		first--
	}
	// The go command removes the folder of the output when the build ends.
	files, err := p.apply(args[first:], filepath.Dir(valueOf("-o")))
	if err == nil && command(compiler, slices.Concat(args[:first], files)).Run() != nil {
		err = errors.New("the edited package does not compile")
	}
	if err != nil {
		return fmt.Errorf("cannot control goroutines with %s, so nothing was run: in package %s, %w.\n"+
			"Upgrade purehegel, or choose a release of Go that it supports (%s), as with GOTOOLCHAIN",
			valueOf("-goversion"), pkg, err, supportedReleases)
	}
	return nil
}

// apply writes the edited copies of files to dir, with the file that p adds. It returns the
// files to compile.
func (p patch) apply(files []string, dir string) ([]string, error) {
	originals, fitted := files, make([]int, len(p.edits))
	files = slices.Clone(files)
	for i, path := range originals {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		edited, err := rewrite(path, text, p, fitted)
		if err != nil {
			return nil, err
		}
		if edited != nil {
			files[i] = filepath.Join(dir, "interleaved_"+filepath.Base(path))
			if err := os.WriteFile(files[i], edited, 0o666); err != nil {
				return nil, err
			}
		}
	}
	for i, e := range p.edits {
		if fitted[i] != 1 {
			return nil, fmt.Errorf("the edit of %s fits in %d places, and must fit in one", e, fitted[i])
		}
	}
	for _, name := range p.added {
		text, _ := sources.ReadFile("hooks/" + name) // If it is missing, the package does not compile.
		files = append(files, filepath.Join(dir, "interleave_"+name))
		if err := os.WriteFile(files[len(files)-1], slices.Concat(lineDirective(originals[0], "interleave_"+name), text), 0o666); err != nil {
			return nil, err
		}
	}
	return files, nil
}
