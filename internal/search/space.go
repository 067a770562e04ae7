package search

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
)

// A space is the tree of the cases that a search has made. While the input space may be
// small, the search uses it to avoid repeats, and so covers that space completely. It is
// closed once the space is covered or known to be too large, mostly during the first case.
type space struct {
	// limit is the size of the largest space to cover.
	limit           float64
	closed, covered atomic.Bool

	mu sync.Mutex // guards the rest
	// nodes holds the tree, which starts at root. It has no pointers, so it costs the collector nothing.
	nodes []node
	// others holds the children that are not in a row.
	others map[answer]nodeIndex
	// least is a lower bound on the number of cases, less one.
	least float64
}

// A nodeIndex is a place in space.nodes, or 0 for no node.
type nodeIndex int32

const root nodeIndex = 1

// maxLimit keeps a nodeIndex from overflowing, since a tree has about two nodes for each case at most.
const maxLimit = 1 << 29

// A node stands for the cases that start with the same choices.
type node struct {
	parent nodeIndex
	// row is the first child if the children are side by side, in the order of their numbers. Otherwise it is 0.
	row nodeIndex
	// size is how many answers the next request allows, or 0 until it is made.
	size int32
	// covered is whether all its cases have been made, and coveredChildren for how many
	// children that holds.
	covered         bool
	coveredChildren int32
}

// An answer is the way from a node to one of its children.
type answer struct {
	parent nodeIndex
	bits   uint64
	data   string
}

func (s *space) init(limit float64) {
	s.limit, s.nodes, s.others = min(limit, maxLimit), make([]node, root+1), map[answer]nodeIndex{}
}

// addChildren adds so many children of parent in a row, and returns the first.
func (s *space) addChildren(parent nodeIndex, count int32) nodeIndex {
	first := nodeIndex(len(s.nodes))
	if needed := len(s.nodes) + int(count); needed > cap(s.nodes) {
		s.nodes = slices.Grow(s.nodes, needed) // A long slice would otherwise grow by only a quarter.
	}
	for range count {
		s.nodes = append(s.nodes, node{parent: parent})
	}
	return first
}

// child returns the node that the answer c to r leads to from parent. It adds that node if need be.
func (s *space) child(parent nodeIndex, r *choice.Request, c choice.Choice) nodeIndex {
	// A row takes room for answers that may never be given, so a large tree gets no more rows.
	const mostWithRows = 1 << 14
	if r.Kind == choice.Boolean || r.Kind == choice.Integer {
		size := s.nodes[parent].size
		if s.nodes[parent].row == 0 && len(s.nodes)+int(size) <= mostWithRows {
			row := s.addChildren(parent, size)
			s.nodes[parent].row = row
		}
		// The offset can be too large if the property has made another request here before.
		if row, offset := s.nodes[parent].row, c.Bits-r.Min; row != 0 && offset < uint64(size) {
			return row + nodeIndex(offset)
		}
	}
	key := answer{parent, c.Bits, c.Data}
	child := s.others[key]
	if child == 0 {
		child = s.addChildren(parent, 1)
		s.others[key] = child
	}
	return child
}

// uncoveredFrom returns the first offset from the given one on, going round, at which the row of
// parent has a child that is not covered. There must be one.
func (s *space) uncoveredFrom(parent nodeIndex, offset uint64) uint64 {
	row := s.nodes[s.nodes[parent].row:][:s.nodes[parent].size]
	for row[offset].covered {
		if offset++; offset == uint64(len(row)) {
			offset = 0
		}
	}
	return offset
}

// cover marks a node as covered, and its ancestors whose last child it was.
func (s *space) cover(i nodeIndex) {
	for n := &s.nodes[i]; !n.covered; {
		n.covered = true
		if n.parent == 0 {
			s.covered.Store(true)
			s.closed.Store(true)
			return
		}
		n = &s.nodes[n.parent]
		n.coveredChildren++
		if n.coveredChildren < n.size {
			return
		}
	}
}

// A path is the way of one case through a space.
type path struct {
	space *space
	place
	spans []place // at the start of each open span
}

// A place is how far a case has got in a space.
type place struct {
	node nodeIndex // 0 if the case does not follow the space
	// product is that of the sizes along the path. It shows early that a space is too large.
	product float64
}

func (p *path) begin(s *space) { *p = path{space: s, place: place{root, 1}, spans: p.spans[:0]} }

// giveUp closes the space, because it cannot be covered.
func (p *path) giveUp() {
	if p.node != 0 {
		p.space.closed.Store(true)
		p.node = 0
	}
}

// choose returns proposed, unless all the cases that it leads to have been made. It then
// calls another until it has a better answer.
func (p *path) choose(r *choice.Request, proposed choice.Choice, another func() (choice.Choice, error)) (c choice.Choice, err error) {
	size := r.Size()
	if r.Role == choice.Tuning && r.Kind == choice.Integer {
		return r.Simplest() // Another could make later choices certain, and so hide part of the space.
	}
	if size == 1 || r.Role == choice.Tuning {
		return proposed, nil
	}
	s, n := p.space, p.node
	s.mu.Lock()
	defer s.mu.Unlock()
	isNew := s.nodes[n].size == 0
	if isNew {
		s.least += size - 1
	}
	if r.Role != choice.More && !isUneven(r) { // A long chain of these makes few cases.
		p.product *= size
	}
	if s.least >= s.limit || p.product > s.limit*s.limit {
		p.giveUp()
		return proposed, nil
	}
	if isNew {
		s.nodes[n].size = int32(size)
	}
	c = proposed
	// A size may be an overestimate. If so, the tries run out, since no answer is left.
	for tries := 100 * size; !s.nodes[n].covered && err == nil; tries-- {
		switch child := s.child(n, r, c); {
		case !s.nodes[child].covered:
			p.node = child
			return c, nil
		case tries <= 0:
			s.cover(n)
		default:
			c, err = another()
			if r.Kind == choice.Integer && s.nodes[n].row != 0 && float64(s.nodes[n].size) == size {
				c = r.Integer(r.Min + s.uncoveredFrom(n, c.Bits-r.Min)) // Chance would take long to find the last few.
			}
		}
	}
	p.node = 0
	return c, err
}

func (p *path) startSpan() { p.spans = append(p.spans, p.place) }

// stopSpan goes back to the start of a discarded span. Whatever follows it could have come
// without it, so it leads to no new case.
func (p *path) stopSpan(discard bool) {
	last := len(p.spans) - 1
	start := p.spans[last]
	p.spans = p.spans[:last]
	if discard && p.node != start.node {
		p.end()
		p.place = start
	}
}

// end marks the case as made. It must be following the space.
func (p *path) end() {
	p.space.mu.Lock()
	defer p.space.mu.Unlock()
	p.space.cover(p.node)
	p.node = 0
}
