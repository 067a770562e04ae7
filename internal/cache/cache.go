// Package cache keeps a bounded number of values that are costly to build.
package cache

import (
	"maps"
	"sync"
	"sync/atomic"
)

// Limit is the number of entries in a full [Map].
const Limit = 512

// A Map is a cache whose zero value is ready to use. A hit takes no lock, so it
// cannot hide a data race between the goroutines that share the Map.
type Map[K comparable, V any] struct {
	building sync.Mutex
	entries  atomic.Pointer[map[K]V] // replaced, never changed
}

func (m *Map[K, V]) load() map[K]V {
	if entries := m.entries.Load(); entries != nil {
		return *entries
	}
	return nil
}

// Get returns the value for key, calling build if there is none. Errors are not
// kept. A full Map drops a random entry. build must not use the same Map.
func (m *Map[K, V]) Get(key K, build func(K) (V, error)) (V, error) {
	if v, ok := m.load()[key]; ok {
		return v, nil
	}
	m.building.Lock()
	defer m.building.Unlock()
	if v, ok := m.load()[key]; ok {
		return v, nil
	}
	v, err := build(key)
	if err != nil {
		return v, err
	}
	entries := maps.Clone(m.load())
	if entries == nil {
		entries = map[K]V{}
	}
	for victim := range entries {
		if len(entries) < Limit {
			break
		}
		delete(entries, victim)
	}
	entries[key] = v
	m.entries.Store(&entries)
	return v, nil
}
