// Package loader is a cache whose concurrent loads are shared. Its test shows how to find
// concurrency bugs. Run it with:
//
//	go tool interleave ./examples/loader
//
// To see a failure, delete the marked line of [Cache.Invalidate], and run that again.
package loader

import "sync"

// A Cache holds values from a slow source. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	source func(K) V

	mu      sync.Mutex
	values  map[K]V
	loading map[K]*load[V]
}

// A load is one call of the source. Its value is set before done is closed.
type load[V any] struct {
	done  chan struct{}
	value V
}

// New returns an empty cache of source.
func New[K comparable, V any](source func(K) V) *Cache[K, V] {
	return &Cache[K, V]{source: source, values: map[K]V{}, loading: map[K]*load[V]{}}
}

// Get returns the value of key. Callers that miss at the same time share one call of the source.
func (c *Cache[K, V]) Get(key K) V {
	c.mu.Lock()
	if value, ok := c.values[key]; ok {
		c.mu.Unlock()
		return value
	}
	if l, ok := c.loading[key]; ok {
		c.mu.Unlock()
		<-l.done
		return l.value
	}
	l := &load[V]{done: make(chan struct{})}
	c.loading[key] = l
	c.mu.Unlock()

	defer close(l.done)
	l.value = c.source(key)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loading[key] == l { // Otherwise the key has been invalidated, and the value may be stale.
		delete(c.loading, key)
		c.values[key] = l.value
	}
	return l.value
}

// Invalidate calls change, which changes the value of key in the source, and forgets the old value.
// No later call of Get returns that.
func (c *Cache[K, V]) Invalidate(key K, change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	delete(c.values, key)
	delete(c.loading, key) // To see the bug, delete this line. A load that is under way then caches a stale value.
}
