package literals

import (
	"bytes"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/purehegel/purehegel/internal/quota"
)

const (
	// headBytes is enough for the comments and imports at the top of a file.
	headBytes = 4 << 10
	// openCost is the number of bytes that can be scanned in the time that opening a file takes.
	openCost = 512
	// readRatio is how many bytes may be read for each one that is scanned.
	readRatio = 4
	// maxTestFiles limits the test files whose imports are read.
	maxTestFiles = 128
)

// A file is the start of a Go file, or all of it.
type file struct {
	text        []byte
	constrained bool // constrained is true if only some builds have the file.
}

// readHead returns the start of a file. It reports false for a file that is unreadable,
// generated, or left out of every build.
func readHead(path string) (f file, ok bool) {
	if f.text, ok = readText(path, headBytes); !ok {
		return f, false
	}
	f.constrained = namesPlatform(filepath.Base(path))
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(f.text)), f.text, nil, scanner.ScanComments)
	for _, kind, comment := s.Scan(); kind == token.COMMENT; _, kind, comment = s.Scan() {
		constraint, isConstraint := strings.CutPrefix(comment, "//go:build ")
		if isConstraint && strings.TrimSpace(constraint) == "ignore" || strings.Contains(comment, "DO NOT EDIT") {
			return f, false
		}
		f.constrained = f.constrained || isConstraint
	}
	return f, true
}

func readHeads(paths []string) (files []file) {
	for _, path := range paths[:min(len(paths), maxTestFiles)] {
		if f, ok := readHead(path); ok {
			files = append(files, f)
		}
	}
	return files
}

// readShare returns about share bytes of a package's files, and the cost of them in
// bytes. If the files are larger than that, it cuts the longest ones to one length.
func readShare(paths []string, share int) (files []file, cost int) {
	read := 0
	for _, path := range paths {
		if read >= readRatio*share || cost >= share/4 {
			break
		}
		f, ok := readHead(path)
		if ok && len(f.text) == headBytes {
			f.text, ok = readText(path, share)
		}
		if ok {
			files = append(files, f)
		}
		read += len(f.text)
		cost += openCost
	}
	lengths := make([]int, len(files))
	for i, f := range files {
		lengths[i] = len(f.text)
	}
	limit := quota.Cap(lengths, share-cost)
	for i, f := range files {
		if len(f.text) > limit {
			// A cut in the middle of a line could make another number of a literal.
			files[i].text = f.text[:bytes.LastIndexByte(f.text[:limit], '\n')+1]
		}
		cost += min(len(f.text), limit)
	}
	return files, cost
}

// platforms are the values of GOOS and GOARCH that the go command knows in a file's name.
const platforms = " aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos" +
	" 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le" +
	" ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm "

// namesPlatform reports whether a file's name restricts it to one system or architecture.
func namesPlatform(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	name = strings.TrimSuffix(name, "_test")
	i := strings.LastIndexByte(name, '_')
	return i >= 0 && strings.Contains(platforms, " "+name[i+1:]+" ")
}
