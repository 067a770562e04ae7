// Package cache is a small read-through cache with a planted bug, which its test finds
// with a state machine.
package cache

import "slices"

// A Cache keeps the most recently read values of a slower store.
type Cache struct {
	store   map[string]int
	entries []entry // least recently read first
	size    int
}

type entry struct {
	key   string
	value int
}

// New returns a cache of size entries over an empty store.
func New(size int) *Cache { return &Cache{store: map[string]int{}, size: size} }

// Len returns the number of cached entries.
func (c *Cache) Len() int { return len(c.entries) }

// Get returns the value of key, if it has one.
func (c *Cache) Get(key string) (value int, ok bool) {
	if value, ok = c.evict(key); !ok {
		if value, ok = c.store[key]; !ok {
			return 0, false
		}
	}
	if c.entries = append(c.entries, entry{key, value}); len(c.entries) > c.size {
		c.entries = c.entries[1:]
	}
	return value, true
}

// Put sets the value of key.
func (c *Cache) Put(key string, value int) {
	c.evict(key)
	c.store[key] = value
}

// Delete removes key.
func (c *Cache) Delete(key string) {
	c.evict(key)
	delete(c.store, key)
}

// Rename moves the value of from, if it has one, to the key to.
func (c *Cache) Rename(from, to string) {
	if value, ok := c.store[from]; ok {
		c.Delete(from)
		c.Put(to, value)
	}
}

// StaleRename is [Cache.Rename] with the planted bug: it forgets that to may be cached.
func (c *Cache) StaleRename(from, to string) {
	if value, ok := c.store[from]; ok {
		c.Delete(from)
		c.store[to] = value
	}
}

func (c *Cache) evict(key string) (value int, ok bool) {
	i := slices.IndexFunc(c.entries, func(e entry) bool { return e.key == key })
	if i < 0 {
		return 0, false
	}
	value = c.entries[i].value
	c.entries = slices.Delete(c.entries, i, i+1)
	return value, true
}
