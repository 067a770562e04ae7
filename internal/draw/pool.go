package draw

import (
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel/ffi"
)

// A Pool holds values for later draws of the same case to pick. The engine holds their
// identifiers, and picks so that deleting one value does not change which other is picked.
type Pool[V any] struct {
	c      *Case
	handle ffi.Pool // 0 if the case is portable
	shelf  shelf    // its lock is taken before a stream's
}

// An Item is a value in a pool.
type Item[V any] struct {
	Value V
	// Number is 1 for the first value added to the pool, and so on.
	Number int
}

// A parcel orders the Add of its value before each pick of it, for the race detector.
type parcel[V any] struct{ atomic.Pointer[V] }

func unpack[V any](from slot) Item[V] { return Item[V]{*from.parcel.(*parcel[V]).Load(), from.number} }

// A taking is a value that left a pool, and goes back if its attempt is abandoned.
type taking struct {
	pool interface{ restore(*Stream, slot) }
	slot slot
}

// NewPool returns an empty pool that the case of s owns.
func NewPool[V any](s *Stream) *Pool[V] {
	s.SideEffect()
	p := &Pool[V]{c: s.c}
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

// lock locks the shelf, if s may use p.
func (p *Pool[V]) lock(s *Stream) {
	if s.c != p.c {
		s.Misusef("this pool belongs to another case: call pool.New inside the property, once for each case")
	}
	s.Live() // so that a pool whose case is over does not pass for an empty one
	lockUnseen(&p.shelf.mu)
}

func (p *Pool[V]) unlock() { unlockUnseen(&p.shelf.mu) }

// inEngine reports whether to go to the engine. A void case may have lost track of it.
func (p *Pool[V]) inEngine(s *Stream) bool {
	return p.handle != 0 && s.tape == nil && p.c.Outcome() != Overrun && p.c.Outcome() != Rejected
}

// Add puts v in the pool.
func (p *Pool[V]) Add(s *Stream, v V) {
	s.SideEffect()
	p.lock(s)
	defer p.unlock()
	packed := new(parcel[V])
	packed.Store(&v)
	added := slot{number: p.shelf.nextNumber(), parcel: packed}
	s.lock()
	if p.inEngine(s) {
		if id, err := s.ctx.PoolAdd(s.tc, p.handle); s.ok(err) {
			added.id = id
		}
	}
	s.mu.Unlock()
	p.shelf.insert(added)
}

// Len returns the number of values in the pool.
func (p *Pool[V]) Len() int {
	if p.c.Root.closedUnseen() {
		p.c.Root.Live()
	}
	lockUnseen(&p.shelf.mu)
	defer p.unlock()
	return p.shelf.len()
}

// Pick draws a value, and removes it if take. An empty pool rejects.
func (p *Pool[V]) Pick(s *Stream, take bool) Item[V] {
	p.lock(s)
	defer p.unlock()
	if p.shelf.len() == 0 {
		s.Reject("an empty pool")
	}
	i := -1
	s.lock()
	if p.inEngine(s) {
		if id, err := s.ctx.PoolGenerate(s.tc, p.handle, take); s.ok(err) {
			i = p.shelf.index(id)
		}
	}
	s.mu.Unlock()
	if i < 0 {
		i = s.Branch(p.shelf.len())
	}
	return p.handOut(s, i, take)
}

// Find is Pick for an explicit example: it picks the first value that matches.
func (p *Pool[V]) Find(s *Stream, take bool, matches func(V) bool) Item[V] {
	p.lock(s)
	defer p.unlock()
	i := 0
	for i < p.shelf.len() && !matches(unpack[V](p.shelf.at(i)).Value) {
		i++
	}
	if i == p.shelf.len() {
		s.misfit("this Example has a value that is not in the pool that the property draws from")
	}
	return p.handOut(s, i, take)
}

func (p *Pool[V]) handOut(s *Stream, i int, take bool) Item[V] {
	picked := p.shelf.at(i)
	if take {
		p.shelf.remove(i)
		s.lock()
		s.taken = append(s.taken, taking{p, picked})
		s.mu.Unlock()
	}
	return unpack[V](picked)
}

func (p *Pool[V]) restore(s *Stream, taken slot) {
	p.lock(s)
	defer p.unlock()
	s.lock()
	if p.inEngine(s) {
		s.ok(s.ctx.PoolRestore(s.tc, p.handle, taken.id))
	}
	s.mu.Unlock()
	packed := taken.parcel.(*parcel[V])
	packed.Store(packed.Load()) // the next to take it comes after this one
	p.shelf.insert(taken)
}
