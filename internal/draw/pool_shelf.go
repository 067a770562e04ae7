package draw

import "sync"

// A shelf is the values of a pool, oldest first, out of the race detector's sight.
//
// The detector takes any lock to order the goroutines that use it, so a plain one would hide
// races between rules that share nothing but a pool. With the lock unseen, what it guards
// must be too. So these methods do without append, copy and maps, which report to the
// detector whoever calls them.
type shelf struct {
	mu    sync.Mutex
	slots []slot
	added int
}

type slot struct {
	id     int64 // the engine's
	number int
	parcel any
}

func lockUnseen(mu *sync.Mutex) {
	raceDisable()
	mu.Lock()
	raceEnable()
}

func unlockUnseen(mu *sync.Mutex) {
	raceDisable()
	mu.Unlock()
	raceEnable()
}

//go:norace
func (s *Stream) closedUnseen() bool {
	lockUnseen(&s.mu)
	defer unlockUnseen(&s.mu)
	return s.halt == closed
}

//go:norace
func (h *shelf) len() int { return len(h.slots) }

//go:norace
func (h *shelf) at(i int) slot { return h.slots[i] }

//go:norace
func (h *shelf) nextNumber() int {
	h.added++
	return h.added
}

// index returns where the slot with id is, or -1.
//
//go:norace
func (h *shelf) index(id int64) int {
	i := len(h.slots) - 1
	for i >= 0 && h.slots[i].id != id {
		i--
	}
	return i
}

//go:norace
func (h *shelf) insert(s slot) {
	i := len(h.slots)
	if i == cap(h.slots) {
		larger := make([]slot, i, max(2*i, 8))
		for j := range i {
			larger[j] = h.slots[j]
		}
		h.slots = larger
	}
	for h.slots = h.slots[:i+1]; i > 0 && h.slots[i-1].number > s.number; i-- {
		h.slots[i] = h.slots[i-1]
	}
	h.slots[i] = s
}

//go:norace
func (h *shelf) remove(i int) {
	for ; i+1 < len(h.slots); i++ {
		h.slots[i] = h.slots[i+1]
	}
	h.slots = h.slots[:i]
}
