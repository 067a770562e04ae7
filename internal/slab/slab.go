// Package slab allocates small values several at a time, which takes a fraction of the time.
package slab

import "unsafe"

// Of allocates values of type V, for one goroutine at a time. It never hands out the same one
// twice. While a value is reachable, so are a few of its neighbours and whatever they point to.
type Of[V any] struct {
	values []V
	used   int
}

// mostBytes fills one of the size classes of Go's allocator, which adds a header of 8 bytes. Larger
// slabs are no faster.
const mostBytes = 2048 - 8

// New returns a pointer to a zero V, which must have from 1 to 2,040 bytes.
func (s *Of[V]) New() *V {
	if s.used == len(s.values) {
		// The slabs start small, since many owners need only one value.
		var v V
		s.values, s.used = make([]V, 1+min(4*s.used, int(mostBytes/unsafe.Sizeof(v))-1)), 0
	}
	s.used++
	return &s.values[s.used-1]
}
