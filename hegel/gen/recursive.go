package gen

import (
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/draw"
)

// maxDepth keeps a value within the engine's limit of 999 open spans.
const maxDepth = 200

// A DeferredGen stands for a generator that is defined later.
type DeferredGen[V any] struct {
	generator func() Generator[V]
	depth     int
	bad       *draw.Misuse
}

// Deferred draws from what define returns, calling it once, at the first draw. It lets
// generators refer to themselves and to each other. In each [OneOf], put first a choice that
// does not recur. A value that grows too deep rejects the case, which [Recursive] avoids.
func Deferred[V any](define func() Generator[V]) DeferredGen[V] {
	g := DeferredGen[V]{depth: 50}
	if define == nil {
		g.bad = draw.Misusef("Deferred was given a nil function")
		return g
	}
	g.generator = sync.OnceValue(define)
	return g
}

// MaxDepth sets how many deferred generators may be drawing at once. The default is 50.
func (g DeferredGen[V]) MaxDepth(n int) DeferredGen[V] {
	if g.depth = n; n < 1 || n > maxDepth {
		g.bad = draw.Misusef("MaxDepth(%d) must be from 1 to %d", n, maxDepth)
	}
	return g
}

// Draw returns a value for the case t.
func (g DeferredGen[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g DeferredGen[V]) draw(t *hegel.T) V {
	return within(t, spanNode, func(s *draw.Stream) V {
		if s.Misuse(g.bad); s.Descend(1) > g.depth {
			s.Reject("a generator that went deeper than its MaxDepth")
		}
		v := returned("Deferred", g.generator()).draw(t)
		s.Descend(-1)
		return v
	})
}

// A RecursiveGen generates trees.
type RecursiveGen[V any] struct {
	leaf          Generator[V]
	extend        func(Generator[V]) Generator[V]
	depth, leaves int
	bad           *draw.Misuse
}

// Recursive generates trees. extend returns the generator of a branch, given that of its
// children, each of which is a leaf or another branch. A tree shrinks to its subtrees, and
// the simplest is the simplest leaf.
func Recursive[V any](leaf Generator[V], extend func(child Generator[V]) Generator[V]) RecursiveGen[V] {
	g := RecursiveGen[V]{leaf: leaf, extend: extend, depth: 32, leaves: 100}
	if leaf == nil || extend == nil {
		g.bad = draw.Misusef("Recursive was given a nil generator or function")
	}
	return g
}

// MaxDepth sets how many branches may stand above a leaf. The default is 32.
func (g RecursiveGen[V]) MaxDepth(n int) RecursiveGen[V] {
	if g.depth = n; n < 0 || n > maxDepth {
		g.bad = draw.Misusef("MaxDepth(%d) must be from 0 to %d", n, maxDepth)
	}
	return g
}

// MaxLeaves sets the greatest number of leaves. The default is 100.
func (g RecursiveGen[V]) MaxLeaves(n int) RecursiveGen[V] {
	if g.leaves = n; n < 1 {
		g.bad = draw.Misusef("MaxLeaves(%d) must be at least 1", n)
	}
	return g
}

// Draw returns a value for the case t.
func (g RecursiveGen[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g RecursiveGen[V]) draw(t *hegel.T) (v V) {
	s := draw.Of(t)
	s.Misuse(g.bad)
	n := &node[V]{leaf: g.leaf, maxDepth: g.depth, maxLeaves: g.leaves}
	n.branch = returned("Recursive", g.extend(n))
	// A branch decides its own number of children, so a tree can still outgrow its limit.
	// Each new try is shallower.
	for n.spine, n.breadth = s.Stretch(0, g.depth), s.Stretch(0, g.leaves/2); n.maxDepth > 0; n.maxDepth /= 4 {
		try := s.Begin(label[V](spanFilter))
		if s.Attempt(func() { v = n.draw(t) }) {
			s.Close(false)
			return v
		}
		s.Abandon(try)
		n.depth, n.leaves, n.branches = 0, 0, 0
	}
	return n.draw(t)
}

// A node is the generator of one tree's nodes, and its count of them.
type node[V any] struct {
	leaf, branch            Generator[V]
	maxDepth, maxLeaves     int
	depth, leaves, branches int
	// A tree that is meant to be large branches for certain until it is this deep,
	// or has this many branches.
	spine, breadth int
}

func (n *node[V]) Draw(t *hegel.T) V { return drawn(t, n) }

func (n *node[V]) draw(t *hegel.T) V {
	return within(t, spanNode, func(s *draw.Stream) V {
		if !n.isBranch(s) {
			if n.leaves++; n.leaves > n.maxLeaves {
				s.Reject("a tree with more than its MaxLeaves")
			}
			return n.leaf.draw(t)
		}
		n.depth++
		n.branches++
		v := n.branch.draw(t)
		n.depth--
		return v
	})
}

func (n *node[V]) isBranch(s *draw.Stream) bool {
	p := max(0.3, 2/(2.5+float64(n.depth)))
	switch {
	// The branches above this node may have children yet to come, which need room too. The
	// path to the first leaf is let off, or the leaves would limit the depth of a mere chain.
	case n.depth >= n.maxDepth || n.leaves > 0 && n.leaves+n.depth >= n.maxLeaves*3/4 || n.branches >= n.maxLeaves+n.maxDepth:
		return s.More(p, false, true)
	case n.leaves == 0 && n.branches < n.spine, n.branches < n.breadth && 1<<min(n.depth, 30) < 2*n.breadth:
		return s.More(p, true, true)
	default:
		return s.More(p, false, false)
	}
}
