package search

import (
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
)

// A space is the tree of the cases that a search has made. While the input space may be
// small, the search uses it to avoid repeats, and so covers that space completely. It is
// closed once the space is covered or known to be too large, mostly during the first case.
type space struct {
	// limit is the size of the largest space to cover.
	limit  float64
	closed atomic.Bool

	mu   sync.Mutex // guards the rest, and all nodes
	root node
	// least is a lower bound on the number of cases, less one.
	least float64
}

// A node stands for the cases that start with the same choices.
type node struct {
	parent   *node
	children map[answer]*node
	// size is how many answers the next request allows, or 0 until it is made.
	size float64
	// covered is whether all its cases have been made, and coveredChildren for how many
	// children that holds.
	covered         bool
	coveredChildren int
}

type answer struct {
	bits uint64
	data string
}

// cover marks n as covered, and its ancestors whose last child it was.
func (s *space) cover(n *node) {
	for !n.covered {
		n.covered, n.children = true, nil
		if n.parent == nil {
			s.closed.Store(true)
			return
		}
		n = n.parent
		n.coveredChildren++
		if float64(n.coveredChildren) < n.size {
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
	node *node // nil if the case does not follow the space
	// product is that of the sizes along the path. It shows early that a space is too large.
	product float64
}

func (p *path) begin(s *space) { *p = path{space: s, place: place{&s.root, 1}, spans: p.spans[:0]} }

// giveUp closes the space, because it cannot be covered.
func (p *path) giveUp() {
	if p.node != nil {
		p.space.closed.Store(true)
		p.node = nil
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
	if n.size == 0 {
		n.size = size
		s.least += size - 1
	}
	if r.Role != choice.More && !isUneven(r) { // A long chain of these makes few cases.
		p.product *= size
	}
	if s.least >= s.limit || p.product > s.limit*s.limit {
		p.giveUp()
		return proposed, nil
	}
	c = proposed
	// A size may be an overestimate. If so, the tries run out, since no answer is left.
	for tries := 100 * size; !n.covered && err == nil; tries-- {
		child := n.children[answer{c.Bits, c.Data}]
		if child == nil {
			child = &node{parent: n}
			if n.children == nil {
				n.children = map[answer]*node{}
			}
			n.children[answer{c.Bits, c.Data}] = child
		}
		switch {
		case !child.covered:
			p.node = child
			return c, nil
		case tries <= 0:
			s.cover(n)
		default:
			c, err = another()
		}
	}
	p.node = nil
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

// end marks the case as made.
func (p *path) end() {
	if p.node != nil {
		p.space.mu.Lock()
		defer p.space.mu.Unlock()
		p.space.cover(p.node)
		p.node = nil
	}
}
