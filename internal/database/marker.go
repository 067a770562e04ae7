package database

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const markerFolder = "running"

// A Position is how far a property has got. It is enough to get there again.
type Position struct {
	Seed  uint64
	Cases int // the size of the engine run; 0 before the search begins
	Done  int // how many executions of that run had ended, at least
}

// The fixed width lets one write replace the whole file.
const positionFormat = "seed %20d cases %10d done %10d\n"

// A Marker is a file that exists while a property runs, locked by its process. One that
// nobody has locked was left by a process that died. A nil Marker does nothing.
type Marker struct {
	file *os.File
	// Left is where the dead process had got to.
	Left Position
}

func markerPrefix(key string) string { return fmt.Sprintf("%08x-", crc32.ChecksumIEEE([]byte(key))) }

// NewMarker marks the property key as running, in the database dir.
func NewMarker(dir, key string) *Marker {
	folder := filepath.Join(dir, markerFolder)
	file, err := os.CreateTemp(folder, markerPrefix(key))
	if errors.Is(err, fs.ErrNotExist) && makeFolder(dir, markerFolder) == nil {
		file, err = os.CreateTemp(folder, markerPrefix(key))
	}
	if err != nil {
		return nil
	}
	// If another run got in before the lock, it finds the file empty and removes it.
	// This run then goes unmarked.
	hold(file)
	m := &Marker{file: file}
	m.Write(Position{})
	return m
}

// Orphans takes over the markers for key that dead processes left.
func Orphans(dir, key string) (orphans []*Marker) {
	folder := filepath.Join(dir, markerFolder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), markerPrefix(key)) {
			continue
		}
		file := claim(filepath.Join(folder, entry.Name()))
		if file == nil {
			continue
		}
		m := &Marker{file: file}
		_, err := fmt.Fscanf(file, "seed %d cases %d done %d", &m.Left.Seed, &m.Left.Cases, &m.Left.Done)
		if err != nil || m.Left.Cases < 0 {
			m.Remove()
			continue
		}
		orphans = append(orphans, m)
	}
	return orphans
}

// Write records p. It need only survive the process, so it is not synced.
func (m *Marker) Write(p Position) {
	if m != nil {
		_, _ = m.file.WriteAt(fmt.Appendf(nil, positionFormat, p.Seed, p.Cases, p.Done), 0)
	}
}

// Release leaves the marker for a later run.
func (m *Marker) Release() { _ = m.file.Close() }

// Remove says that the property ended with its process alive.
func (m *Marker) Remove() {
	if m != nil {
		discard(m.file)
	}
}
