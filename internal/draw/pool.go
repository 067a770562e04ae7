package draw

import (
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
)

// A Pool holds values for later draws of the same case to pick. A pick is the choice of a
// position among the values, the oldest first.
type Pool[V any] struct {
	c *Case
	// stored is the engine's pool if the case is a stored one of format 1, and otherwise nil.
	stored choice.Pool
	slots  slotList // its lock is taken before a stream's
}

// An Item is a value in a pool.
type Item[V any] struct {
	Value V
	// Number is 1 for the first value that was added to the pool, and so on.
	Number int
}

// A cell holds a value. Because it is atomic, the race detector sees that adding a value
// happens before each pick of it.
type cell[V any] struct{ atomic.Pointer[V] }

func itemOf[V any](from slot) Item[V] { return Item[V]{*from.cell.(*cell[V]).Load(), from.number} }

// A taking is a value that left a pool, and that goes back if its attempt is abandoned.
type taking struct {
	pool interface{ restore(*Stream, slot) }
	slot slot
}

// NewPool returns an empty pool for the case of s.
func NewPool[V any](s *Stream) *Pool[V] {
	p := &Pool[V]{c: s.c}
	s.Schedule(func(from choice.Scheduler) (err error) {
		p.stored, err = from.NewPool()
		return err
	})
	return p
}

// lock locks the pool. It unwinds if s may not use the pool.
func (p *Pool[V]) lock(s *Stream) {
	if s.c != p.c {
		s.Misusef("this pool belongs to another case: call pool.New inside the property, once for each case")
	}
	s.CheckOpen() // A pool whose case has ended must not pass for an empty one.
	lockUnseen(&p.slots.mu)
}

func (p *Pool[V]) unlock() { unlockUnseen(&p.slots.mu) }

// inEngine calls f if the engine keeps track of the pool, and reports whether f succeeded.
// The engine loses track in a case that has been discarded.
func (p *Pool[V]) inEngine(s *Stream, f func(choice.Scheduler) error) bool {
	return p.stored != nil && p.c.Outcome() != Overrun && p.c.Outcome() != Rejected && p.c.Outcome() != Inconclusive && s.Schedule(f)
}

// Add puts v in the pool.
func (p *Pool[V]) Add(s *Stream, v V) {
	p.lock(s)
	defer p.unlock()
	held := new(cell[V])
	held.Store(&v)
	added := slot{number: p.slots.nextNumber(), cell: held}
	p.inEngine(s, func(from choice.Scheduler) (err error) {
		added.id, err = p.stored.Add(from)
		return err
	})
	p.slots.insert(added)
}

// Len returns the number of values in the pool.
func (p *Pool[V]) Len() int {
	if isClosedUnseen(&p.c.Root) {
		p.c.Root.CheckOpen()
	}
	lockUnseen(&p.slots.mu)
	defer p.unlock()
	return p.slots.len()
}

// Pick draws a value, and removes it if take is true. It rejects if the pool is empty.
func (p *Pool[V]) Pick(s *Stream, take bool) Item[V] {
	p.lock(s)
	defer p.unlock()
	if p.slots.len() == 0 {
		s.Reject("an empty pool")
	}
	i := -1
	p.inEngine(s, func(from choice.Scheduler) error {
		id, err := p.stored.Pick(from, take)
		if err == nil {
			i = p.slots.index(id)
		}
		return err
	})
	if i < 0 {
		i = s.Index(choice.Pick, p.slots.len())
	}
	return p.handOut(s, i, take)
}

// Find is Pick for an explicit example: it picks the first item that matches.
func (p *Pool[V]) Find(s *Stream, take bool, matches func(Item[V]) bool) Item[V] {
	p.lock(s)
	defer p.unlock()
	for i := range p.slots.len() {
		if matches(itemOf[V](p.slots.at(i))) {
			return p.handOut(s, i, take)
		}
	}
	misfit(s, "this Example has a value that is not in the pool that the property draws from")
	return Item[V]{}
}

func (p *Pool[V]) handOut(s *Stream, i int, take bool) Item[V] {
	picked := p.slots.at(i)
	if take {
		p.slots.remove(i)
		s.lock()
		s.taken = append(s.taken, taking{p, picked})
		s.mu.Unlock()
	}
	return itemOf[V](picked)
}

func (p *Pool[V]) restore(s *Stream, taken slot) {
	p.lock(s)
	defer p.unlock()
	p.inEngine(s, func(from choice.Scheduler) error { return p.stored.Restore(from, taken.id) })
	held := taken.cell.(*cell[V])
	held.Store(held.Load()) // The race detector must see that the next taker comes after this one.
	p.slots.insert(taken)
}
