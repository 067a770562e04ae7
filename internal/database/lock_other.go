//go:build !(linux || darwin || freebsd || netbsd || openbsd || dragonfly || illumos)

package database

import "os"

// hold has nothing to do. On Windows, being open is the lock. The other systems here have no flock,
// so a run there takes the marker of a simultaneous run for an orphan, and repeats some of its cases.
func hold(*os.File) bool { return true }

// claim opens path unless it is open already, in which case it cannot be renamed.
func claim(path string) *os.File {
	if os.Rename(path, path+"~") != nil || os.Rename(path+"~", path) != nil {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	return file
}

// discard empties file first, in case it is claimed between the close and the removal.
func discard(file *os.File) {
	_ = file.Truncate(0)
	_ = file.Close()
	_ = os.Remove(file.Name())
}
