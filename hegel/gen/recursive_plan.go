package gen

import (
	"math"
	"math/rand/v2"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// A treePlan shares out a planned number of leaves among the nodes of a tree.
//
// The user's generator decides how many children a branch has, so the plan cannot know that in
// advance. It assumes as many as it has seen, and whatever a child leaves unused goes to the next.
type treePlan struct {
	// active is whether the source is a planner. If not, the rest means nothing.
	active bool
	shape  treeShape
	random rand.PCG
	// spine is how deep the path to the first leaf is to be, at least.
	spine int
	// arity is the most children that a finished branch has had, or 0 before there is one.
	arity  int
	parent plannedBranch
}

// A treeShape is how a branch shares its leaves among its children.
type treeShape uint8

const (
	randomShares treeShape = iota
	equalShares
	allToTheFirst
	allToTheLast
)

// A plannedBranch is a branch whose children are being drawn.
type plannedBranch struct {
	// end is the count of the tree's leaves at which the branch has all that it is to have.
	end int
	// children is how many it has had so far, or -1 for the stand-in above the root.
	children int
}

func (p *treePlan) begin(s *draw.Stream, maxLeaves, maxDepth int) {
	*p = treePlan{}
	p.active = s.Plan(func(planner choice.Planner) {
		p.parent = plannedBranch{end: planner.Length(1, maxLeaves, 0), children: -1}
		p.random.Seed(math.Float64bits(planner.Fraction()), 0)
		shapes := [...]treeShape{randomShares, randomShares, randomShares, randomShares, equalShares, allToTheFirst, allToTheFirst, allToTheLast}
		roll := p.random.Uint64()
		p.shape = shapes[roll%8]
		if p.shape == allToTheFirst && roll&8 == 0 {
			p.spine = planner.Length(0, maxDepth, 0)
		}
	})
}

// nextQuota returns how many leaves the next node is to have, given how many the tree has so far.
func (p *treePlan) nextQuota(leaves int) int {
	room := p.parent.end - leaves
	if !p.active || p.parent.children < 0 {
		return room
	}
	p.parent.children++
	siblings := max(p.arity, 2) - p.parent.children // These are the ones that are still expected.
	if siblings <= 0 || room <= siblings {
		return room - max(siblings, 0)
	}
	switch p.shape {
	case equalShares:
		return (room + siblings) / (siblings + 1)
	case allToTheFirst:
		return room - siblings
	case allToTheLast:
		return 1
	default:
		return 1 + int(p.random.Uint64()%uint64(max(2*(room-siblings)/(siblings+1), 1)))
	}
}

// enter starts a branch that is to end when the tree has end leaves. It returns the argument for leave.
func (p *treePlan) enter(end int) (parent plannedBranch) {
	parent, p.parent = p.parent, plannedBranch{end: end}
	return parent
}

func (p *treePlan) leave(parent plannedBranch) {
	p.arity = max(p.arity, p.parent.children)
	p.parent = parent
}
