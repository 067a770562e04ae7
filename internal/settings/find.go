package settings

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
)

// A search is the outcome of looking for hegel.toml.
type search struct {
	file  *file
	err   error
	tried []string // tried holds the absolute paths on which the outcome depends.
}

var searchOnce = sync.OnceValue(findFile)

// processFile returns the hegel.toml that the first call found.
func processFile() (*file, error) {
	found := searchOnce()
	showToGoTest(found.tried)
	return found.file, found.err
}

// findFile reads the file that HEGEL_CONFIG names, or else the nearest readable
// hegel.toml at or above the working directory.
func findFile() (s search) {
	if path := os.Getenv("HEGEL_CONFIG"); path != "" {
		if abs, err := filepath.Abs(path); err == nil {
			s.tried = []string{abs}
		}
		contents, err := os.ReadFile(path)
		if err != nil {
			s.err = fmt.Errorf("HEGEL_CONFIG is %q, which cannot be read: %w", path, err)
			return s
		}
		s.file, s.err = parseFile(path, contents)
		return s
	}
	// os.Getwd would keep the symbolic links of $PWD, whose parents the engine does not see.
	// After an error dir is "", and only the relative path is tried.
	dir, _ := syscall.Getwd()
	for {
		path := filepath.Join(dir, "hegel.toml")
		s.tried = append(s.tried, path)
		if contents, err := os.ReadFile(path); err == nil {
			s.file, s.err = parseFile(path, contents)
			return s
		}
		if dir == "" || dir == filepath.Dir(dir) {
			s.file = new(file)
			return s
		}
		dir = filepath.Dir(dir)
	}
}

// shown is true once go test has recorded the inputs of the search.
var shown atomic.Bool

// showToGoTest repeats the reads of the search, so that go test does not serve a cached
// pass after their results change. go test records only reads that follow the creation
// of its log, and the search may have come earlier, as in a TestMain.
func showToGoTest(paths []string) {
	if shown.Load() {
		return
	}
	log := flag.Lookup("test.testlogfile")
	if log == nil || log.Value.String() == "" {
		return
	}
	_, err := os.Stat(log.Value.String())
	os.Getenv("HEGEL_CONFIG")
	for _, path := range paths {
		_, _ = os.Stat(path)
	}
	shown.Store(err == nil)
}
