package draw

import (
	"sync"

	"github.com/purehegel/purehegel/internal/race"
)

// A slotList holds the values of a pool, the oldest first. The race detector cannot see it.
//
// The detector takes any lock to order the goroutines that use it, so an ordinary lock would
// hide races between rules that share nothing but a pool. When the lock is hidden from the
// detector, what it guards must be hidden too. These methods therefore do without append,
// copy and maps, which report to the detector whoever calls them.
type slotList struct {
	mu    sync.Mutex
	slots []slot
	added int
}

type slot struct {
	id     int64 // the engine's, in a stored case of format 1
	number int
	cell   any
}

func lockUnseen(mu *sync.Mutex) {
	race.Disable()
	mu.Lock()
	race.Enable()
}

func unlockUnseen(mu *sync.Mutex) {
	race.Disable()
	mu.Unlock()
	race.Enable()
}

//go:norace
func isClosedUnseen(s *Stream) bool {
	lockUnseen(&s.mu)
	defer unlockUnseen(&s.mu)
	return s.state == closed
}

//go:norace
func (l *slotList) len() int { return len(l.slots) }

//go:norace
func (l *slotList) at(i int) slot { return l.slots[i] }

//go:norace
func (l *slotList) nextNumber() int {
	l.added++
	return l.added
}

// index returns the position of the slot with id, or -1.
//
//go:norace
func (l *slotList) index(id int64) int {
	i := len(l.slots) - 1
	for i >= 0 && l.slots[i].id != id {
		i--
	}
	return i
}

// insert adds s in the order of the slots' numbers.
//
//go:norace
func (l *slotList) insert(s slot) {
	i := len(l.slots)
	if i == cap(l.slots) {
		larger := make([]slot, i, max(2*i, 8))
		for j := range i {
			larger[j] = l.slots[j]
		}
		l.slots = larger
	}
	l.slots = l.slots[:i+1]
	for ; i > 0 && l.slots[i-1].number > s.number; i-- {
		l.slots[i] = l.slots[i-1]
	}
	l.slots[i] = s
}

//go:norace
func (l *slotList) remove(i int) {
	for ; i+1 < len(l.slots); i++ {
		l.slots[i] = l.slots[i+1]
	}
	l.slots = l.slots[:i]
}
