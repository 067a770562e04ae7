package draw

import (
	"slices"
	"sync"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// A Pool holds values for later draws of the same case to pick. The engine holds their
// identifiers, and picks so that deleting one value does not change which other is picked.
type Pool[V any] struct {
	c      *Case
	handle ffi.Pool // 0 if the case is portable

	mu    sync.Mutex // taken before a stream's
	items []Item[V]  // all that were ever added
	byID  map[int64]int
	live  []int // indexes into items, ascending
}

// An Item is a value in a pool.
type Item[V any] struct {
	Value V
	// Number is 1 for the first value added to the pool, and so on.
	Number int
	id     int64
}

// A taking is a value that left a pool, and goes back if its attempt is abandoned.
type taking struct {
	pool  interface{ restore(s *Stream, index int) }
	index int
}

// NewPool returns an empty pool that the case of s owns.
func NewPool[V any](s *Stream) *Pool[V] {
	s.SideEffect()
	p := &Pool[V]{c: s.c, byID: map[int64]int{}}
	s.lock()
	if !s.portable() {
		if handle, err := s.ctx.NewPool(s.tc); s.ok(err) {
			p.handle = handle
			s.c.own(p)
		}
	}
	s.mu.Unlock()
	return p
}

func (s *Stream) portable() bool { return s.tape != nil || s.c.Portable }

func (p *Pool[V]) free(c *ffi.Context) { _ = c.PoolFree(p.handle) } // a free cannot fail

// use checks that s may use p.
func (p *Pool[V]) use(s *Stream) {
	if s.c != p.c {
		s.Misusef("this pool belongs to another case: call pool.New inside the property, once for each case")
	}
}

// inEngine reports whether to go to the engine. A void case may have lost track of it.
func (p *Pool[V]) inEngine(s *Stream) bool {
	return p.handle != 0 && s.tape == nil && p.c.Outcome() != Overrun && p.c.Outcome() != Rejected
}

// Add puts v in the pool.
func (p *Pool[V]) Add(s *Stream, v V) {
	p.use(s)
	s.SideEffect()
	p.mu.Lock()
	defer p.mu.Unlock()
	item := Item[V]{Value: v, Number: len(p.items) + 1}
	s.lock()
	if p.inEngine(s) {
		if id, err := s.ctx.PoolAdd(s.tc, p.handle); s.ok(err) {
			item.id, p.byID[id] = id, len(p.items)
		}
	}
	s.mu.Unlock()
	p.live = append(p.live, len(p.items))
	p.items = append(p.items, item)
}

// Len returns the number of values in the pool.
func (p *Pool[V]) Len() int {
	p.c.Root.Live()
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.live)
}

// Pick draws a value, and removes it if take. An empty pool rejects.
func (p *Pool[V]) Pick(s *Stream, take bool) Item[V] {
	p.use(s)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.live) == 0 {
		s.Reject("an empty pool")
	}
	index := -1
	s.lock()
	if p.inEngine(s) {
		if id, err := s.ctx.PoolGenerate(s.tc, p.handle, take); s.ok(err) {
			index = p.byID[id]
		}
	}
	s.mu.Unlock()
	if index < 0 {
		index = p.live[s.Branch(len(p.live))]
	}
	if take {
		p.remove(s, index)
	}
	return p.items[index]
}

// Find is Pick for an explicit example: it picks the first value that matches.
func (p *Pool[V]) Find(s *Stream, take bool, matches func(V) bool) Item[V] {
	p.use(s)
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.live, func(index int) bool { return matches(p.items[index].Value) })
	if i < 0 {
		s.misfit("this Example has a value that is not in the pool that the property draws from")
	}
	index := p.live[i]
	if take {
		p.remove(s, index)
	}
	return p.items[index]
}

func (p *Pool[V]) remove(s *Stream, index int) {
	if i, found := slices.BinarySearch(p.live, index); found {
		p.live = slices.Delete(p.live, i, i+1)
	}
	s.lock()
	s.taken = append(s.taken, taking{p, index})
	s.mu.Unlock()
}

func (p *Pool[V]) restore(s *Stream, index int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.lock()
	if p.inEngine(s) {
		s.ok(s.ctx.PoolRestore(s.tc, p.handle, p.items[index].id))
	}
	s.mu.Unlock()
	i, _ := slices.BinarySearch(p.live, index)
	p.live = slices.Insert(p.live, i, index)
}
