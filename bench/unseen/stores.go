package unseen

import "slices"

// An lru keeps its keys in order, the least recently used first.
type lru struct {
	capacity int
	order    []int
	values   map[int]int
}

func (c *lru) touch(key int) {
	c.order = append(slices.DeleteFunc(c.order, func(k int) bool { return k == key }), key)
}

func (c *lru) get(key int) (int, bool) {
	value, ok := c.values[key]
	if ok {
		c.touch(key)
	}
	return value, ok
}

func (c *lru) put(key, value int) {
	if _, ok := c.values[key]; !ok {
		if len(c.order) == c.capacity {
			delete(c.values, c.order[0])
			c.order = c.order[1:]
		}
		c.order = append(c.order, key)
	}
	c.values[key] = value
}

type queue struct {
	ring        []int
	head, count int
}

func (q *queue) push(v int) {
	if q.count == len(q.ring) {
		grown := make([]int, max(8, 2*q.count))
		copy(grown[copy(grown, q.ring[q.head:]):], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.count)%len(q.ring)] = v
	q.count++
}

func (q *queue) pop() int {
	v := q.ring[q.head]
	q.head, q.count = (q.head+1)%len(q.ring), q.count-1
	if len(q.ring) > 8 && q.count <= len(q.ring)/4 {
		shrunk := make([]int, len(q.ring)/2)
		copy(shrunk, q.ring[q.head:])
		q.ring, q.head = shrunk, 0
	}
	return v
}

const slots = 32

// An idSet is a hash table with linear probing, in which 0 marks an empty slot.
type idSet [slots]int

func home(id int) int { return int(uint32(id)*2654435761>>16) % slots }

func (s *idSet) slot(id int) int {
	i := home(id)
	for s[i] != 0 && s[i] != id {
		i = (i + 1) % slots
	}
	return i
}

func (s *idSet) add(id int)      { s[s.slot(id)] = id }
func (s *idSet) has(id int) bool { return s[s.slot(id)] == id }

func (s *idSet) remove(id int) {
	hole := s.slot(id)
	if s[hole] == 0 {
		return
	}
	s[hole] = 0
	for i := (hole + 1) % slots; s[i] != 0; i = (i + 1) % slots {
		if home(s[i]) <= hole {
			s[hole], s[i], hole = s[i], 0, i
		}
	}
}

// A layeredStore has a map for the committed state and for each open transaction. A nil value
// marks a deleted key.
type layeredStore []map[string]*int

func (s *layeredStore) begin()                { *s = append(*s, map[string]*int{}) }
func (s *layeredStore) rollback()             { *s = (*s)[:len(*s)-1] }
func (s layeredStore) set(key string, v *int) { s[len(s)-1][key] = v }

func (s layeredStore) get(key string) *int {
	for _, layer := range slices.Backward(s) {
		if v, ok := layer[key]; ok {
			return v
		}
	}
	return nil
}

func (s *layeredStore) commit() {
	top, parent := (*s)[len(*s)-1], (*s)[len(*s)-2]
	for key, v := range top {
		if v == nil {
			delete(parent, key)
		} else {
			parent[key] = v
		}
	}
	s.rollback()
}

type timer struct{ key, due int }

type leases struct {
	now    int
	due    map[int]int
	timers []timer
}

func (l *leases) grant(key, seconds int) {
	l.cancelTimer(key)
	l.due[key] = l.now + seconds
	l.timers = append(l.timers, timer{key, l.due[key]})
}

func (l *leases) cancelTimer(key int) {
	if due, ok := l.due[key]; ok {
		l.timers = slices.DeleteFunc(l.timers, func(t timer) bool { return t == timer{key, due} })
	}
}

func (l *leases) revoke(key int) {
	delete(l.due, key)
	l.cancelTimer(key)
}

func (l *leases) advance(seconds int) {
	l.now += seconds
	l.timers = slices.DeleteFunc(l.timers, func(t timer) bool {
		if t.due <= l.now {
			delete(l.due, t.key)
		}
		return t.due <= l.now
	})
}
