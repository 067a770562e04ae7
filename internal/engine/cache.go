package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// A cache is one of the folders in which engines are kept, by version.
type cache struct {
	root string
	// exposed is set if other users can create root. They could then swap a file
	// between its hash check and its load.
	exposed bool
}

// caches lists the user's cache folder, if there is one, and then a stand-in for
// it among the temporary files.
func caches() []cache {
	var all []cache
	if dir, err := os.UserCacheDir(); err == nil {
		all = append(all, cache{root: filepath.Join(dir, "purehegel")})
	}
	return append(all, cache{root: filepath.Join(os.TempDir(), "purehegel-"+strconv.Itoa(os.Getuid())), exposed: true})
}

// dir returns the folder for this version, unless other users could change it.
func (c cache) dir() (string, error) {
	if c.exposed {
		info, err := os.Lstat(c.root)
		if err != nil {
			return "", err
		}
		if !info.IsDir() || !isPrivate(info) {
			return "", fmt.Errorf("%s is not a folder that only this user can write to", c.root)
		}
	}
	return filepath.Abs(filepath.Join(c.root, Version))
}

// inCaches returns the path that a file with the given name has in each cache that can be used.
func inCaches(name string) (paths []string) {
	for _, c := range caches() {
		if dir, err := c.dir(); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// findInCache returns the path of a good copy of b in a cache.
func findInCache(b Build) (path string, ok bool) {
	for _, path := range inCaches(b.File) {
		if b.isAt(path) {
			return path, true
		}
	}
	return "", false
}

// scratchInCache makes a scratch folder for b in the first cache that takes one.
func scratchInCache(b Build) (string, error) {
	var failures []error
	for _, c := range caches() {
		scratch, err := c.scratch(b)
		if err == nil {
			return scratch, nil
		}
		failures = append(failures, err)
	}
	return "", fmt.Errorf("there is nowhere to keep libhegel: make the cache folder or the temporary folder writable:\n%w",
		errors.Join(failures...))
}

func (c cache) scratch(b Build) (string, error) {
	if c.exposed {
		if err := os.MkdirAll(c.root, 0o700); err != nil {
			return "", err
		}
	}
	dir, err := c.dir()
	if err != nil {
		return "", err
	}
	return b.scratchIn(dir)
}
