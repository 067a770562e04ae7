package database

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/purehegel/purehegel/internal/search"
)

const markerFolder = "running"

// A Position is how far a property has got. It is enough to get there again.
type Position struct {
	// Batch is zero outside the search.
	search.Batch
	// Done is how many cases of the batch had ended, at least.
	Done int
}

// positionFormat has a fixed width, so that one write replaces the whole file.
const positionFormat = "search %3d seed %20d budget %20d workers %4d worker %4d round %10d done %10d no-engine %5t\n"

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
		version, at := 0, &m.Left
		_, err := fmt.Fscanf(file, "search %d seed %d budget %d workers %d worker %d round %d done %d no-engine %t",
			&version, &at.Seed, &at.Budget, &at.Workers, &at.Worker, &at.Round, &at.Done, &at.NoEngine)
		if err != nil || version != search.Version || !at.Valid() && *at != (Position{}) {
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
		_, _ = m.file.WriteAt(fmt.Appendf(nil, positionFormat, search.Version, p.Seed, p.Budget, p.Workers, p.Worker, p.Round, p.Done, p.NoEngine), 0)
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
