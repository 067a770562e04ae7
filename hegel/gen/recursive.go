package gen

import (
	"sync"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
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
	g.depth = n
	if n < 1 || n > maxDepth {
		g.bad = draw.Misusef("MaxDepth(%d) must be from 1 to %d", n, maxDepth)
	}
	return g
}

// Draw returns a value for the case t.
func (g DeferredGen[V]) Draw(t *hegel.T) V { return drawn(t, g) }

func (g DeferredGen[V]) draw(t *hegel.T) V {
	return within(t, spanNode, func(s *draw.Stream) V {
		s.Misuse(g.bad)
		if s.Descend(1) > g.depth {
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
	g.depth = n
	if n < 0 || n > maxDepth {
		g.bad = draw.Misusef("MaxDepth(%d) must be from 0 to %d", n, maxDepth)
	}
	return g
}

// MaxLeaves sets the greatest number of leaves. The default is 100.
func (g RecursiveGen[V]) MaxLeaves(n int) RecursiveGen[V] {
	g.leaves = n
	if n < 1 {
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
	s.InTree(1)
	v = n.drawRoot(t)
	s.InTree(-1)
	return v
}

func (n *node[V]) drawRoot(t *hegel.T) (v V) {
	s := draw.Of(t)
	// A branch decides its own number of children, so a tree can still outgrow its limit.
	// Each new try is shallower.
	for ; n.maxDepth > 0; n.maxDepth /= 4 {
		n.plan.begin(s, n.maxLeaves, n.maxDepth)
		var try draw.Mark
		s.OpenMarked(label[V](spanFilter), &try)
		if s.Attempt(func() { v = n.draw(t) }) {
			s.Close()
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
	plan                    treePlan
}

func (n *node[V]) Draw(t *hegel.T) V { return drawn(t, n) }

func (n *node[V]) draw(t *hegel.T) V {
	return within(t, spanNode, func(s *draw.Stream) V {
		quota := n.plan.nextQuota(n.leaves)
		if !n.isBranch(s, quota) {
			n.leaves++
			if n.leaves > n.maxLeaves {
				s.Reject("a tree with more than its MaxLeaves")
			}
			return n.leaf.draw(t)
		}
		parent := n.plan.enter(n.leaves + quota)
		n.depth++
		n.branches++
		v := n.branch.draw(t)
		n.depth--
		n.plan.leave(parent)
		return v
	})
}

// isBranch decides the next node. quota is how many leaves a planner wants it to have.
func (n *node[V]) isBranch(s *draw.Stream, quota int) bool {
	p := max(0.3, 2/(2.5+float64(n.depth)))
	// The branches above this node may have children yet to come, which need room too. That does
	// not apply on the way to the first leaf, or MaxLeaves would limit the depth of a chain.
	nearLimit := n.leaves > 0 && n.leaves+n.depth >= n.maxLeaves*3/4 || n.branches >= n.maxLeaves+n.maxDepth
	atLimit := n.leaves > 0 && n.leaves+1 >= n.maxLeaves || n.branches >= 4*(n.maxLeaves+n.maxDepth)
	switch {
	case n.depth >= n.maxDepth, atLimit, nearLimit && s.Layout() == choice.Layout1:
		return s.More(p, draw.ForcedNo)
	case n.plan.active:
		return s.More(p, draw.Planned(quota > 1 || n.leaves == 0 && n.depth < n.plan.spine))
	case nearLimit:
		return s.More(0.01, draw.Undecided)
	default:
		return s.More(p, draw.Undecided)
	}
}
