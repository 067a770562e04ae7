package engine

import (
	"os"
	"path/filepath"
	"strings"
)

// install puts the bytes that obtain returns into dir, or into the cache if dir
// is empty. obtain verifies them, and may use the scratch folder that it is given.
//
// Processes take no lock. Each works in its own scratch folder and ends with a
// rename, so the file is never seen half written. The first to finish removes
// every scratch folder, which clears up after killed processes too. The others
// may fail because of that, and then find the file in place.
func (b Build) install(dir string, obtain func(scratch string) ([]byte, error)) (path string, err error) {
	var scratch string
	if dir == "" {
		scratch, err = scratchInCache(b)
	} else {
		scratch, err = b.scratchIn(dir)
	}
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	path = b.destination(scratch)
	library, err := obtain(scratch)
	if err == nil && !b.isAt(path) { // Another process's copy may be loaded by now, so it stays.
		err = writeAndRename(filepath.Join(scratch, b.File), path, library)
	}
	if err != nil && !b.isAt(path) {
		return "", err
	}
	b.removeScratch(filepath.Dir(path))
	return path, nil
}

// writeAndRename does not sync: a file that a crash damages fails its next hash check.
func writeAndRename(temporary, path string, data []byte) error {
	if err := os.WriteFile(temporary, data, 0o755); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// destination is the path of the file that is being prepared in scratch.
func (b Build) destination(scratch string) string {
	return filepath.Join(filepath.Dir(scratch), b.File)
}

func (b Build) scratchPrefix() string { return "." + b.File + ".partial-" }

func (b Build) scratchIn(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, b.scratchPrefix())
}

// removeScratch ignores errors: what it cannot remove does no harm.
func (b Build) removeScratch(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), b.scratchPrefix()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
