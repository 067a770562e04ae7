package literals

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// open returns nil if path cannot be read.
//
// It avoids os.Open, which go test would record as an input. A test's result would then
// not be cached just after an edit, and would expire whenever the time of a source file
// changed. A change to the code that is compiled already makes the test run again.
func open(path string) *os.File {
	fd, err := openToRead(path)
	if err != nil {
		return nil
	}
	return os.NewFile(fd, path)
}

// readText returns the first limit bytes that the file would have with LF line ends and
// no byte-order mark. It reports false if the file cannot be read.
func readText(path string, limit int) ([]byte, bool) {
	f := open(path)
	if f == nil {
		return nil, false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	const mark = "\uFEFF"
	text := make([]byte, min(info.Size(), int64(len(mark)+2*limit)))
	if _, err := io.ReadFull(f, text); err != nil {
		return nil, false
	}
	text = bytes.TrimPrefix(text, []byte(mark))
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text[:min(len(text), limit)], true
}

// listGoFiles returns the paths of the Go files in dir, sorted by name.
func listGoFiles(dir string) (sources, tests []string) {
	f := open(dir)
	if f == nil {
		return nil, nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1) // A folder that cannot be listed has no source.
	slices.Sort(names)
	for _, name := range names {
		switch {
		case !strings.HasSuffix(name, ".go") || name[0] == '.' || name[0] == '_':
		case strings.HasSuffix(name, "_test.go"):
			tests = append(tests, filepath.Join(dir, name))
		default:
			sources = append(sources, filepath.Join(dir, name))
		}
	}
	return sources, tests
}

// findAbove returns the path of the nearest file with that name in dir or above it, or "".
func findAbove(dir, name string) string {
	for {
		path := filepath.Join(dir, name)
		if _, ok := readText(path, 0); ok {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}
