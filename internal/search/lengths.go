package search

import (
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
)

// A stated MaxLen is explored no further than this beyond MinLen.
const (
	maxElements   = choice.MaxChoices / 4
	maxCharacters = 1 << 20
)

// lengths decides the sizes of a case's collections, strings and trees.
type lengths struct {
	*style
	// size is how far beyond its minimum a length may go in this case, or 0 until that is picked.
	size int
	// inner is whether the size is for collections inside others, so that the outer ones are short.
	inner bool
	// stretches is how many more lengths may go anywhere up to a stated bound.
	stretches int
	// spent is the sum of the lengths so far, and nodes the number of recursive alternatives.
	spent, nodes int
	// reached lists the stated bounds that this case has reached. Only a sweep uses it, after pickStyle.
	reached []int
}

func (g *lengths) begin() { g.size, g.spent, g.nodes = 0, 0, 0 }

func (g *lengths) pickStyle() {
	g.size, g.inner, g.stretches, g.reached = g.anySize(), g.oneIn(4), 0, g.reached[:0]
	if g.oneIn(8) {
		g.stretches = 2
	}
}

// keepSmall lets no length in the rest of the case exceed its minimum by more than size.
func (g *lengths) keepSmall(size int) { g.size, g.inner, g.stretches = size, false, 0 }

func (g *lengths) anySize() int {
	sizes := [...]int{2, 3, 4, 4, 6, 8, 8, 12, 16, 16, 24, 32, 32, 48, 64, 128}
	return min(pick(g.style, sizes[:]), 2+g.number)
}

// next returns a length from lo to hi that exceeds lo by at most limit.
func (g *lengths) next(lo, hi, nesting, limit int) int {
	if lo == hi {
		return lo
	}
	if g.size == 0 {
		g.pickStyle()
	}
	extra, ok := 0, false
	if hi != choice.NoLimit {
		extra, ok = g.upToBound(hi, min(hi-lo, limit), nesting)
	}
	if !ok {
		extra = g.below(1 + min(g.usualLimit(nesting), hi-lo))
	}
	if nesting < g.sweptNesting() {
		extra = min(max(extra, 1), 2) // The collections inside this one are to reach their bounds.
	}
	g.spent += extra
	return lo + extra
}

// sweptNesting returns the depth of nesting at which this case reaches stated bounds, or -1.
func (g *lengths) sweptNesting() int {
	if g.sweep < 7 || g.sweep%4 != 3 {
		return -1
	}
	return [...]int{0, 1, 0, 2, 3, 1, 0}[(g.sweep-7)/4]
}

// upToBound may return an extra length of up to room, which leads to the stated bound hi.
func (g *lengths) upToBound(hi, room, nesting int) (int, bool) {
	// Once a case is this large, it gets no more long values, or sizes would multiply.
	const large = 4096
	if nesting == g.sweptNesting() && (g.spent < large || !slices.Contains(g.reached, hi)) {
		g.reached = append(g.reached, hi)
		if g.sweep == 15 {
			return room - 1, true
		}
		return room, true
	}
	if g.stretches == 0 || room <= g.size || g.spent >= large || g.oneIn(4) {
		return 0, false
	}
	g.stretches--
	room = min(room, 1<<min(g.number/2, 30))
	switch g.below(3) {
	case 0:
		return room, true
	case 1:
		return g.below(room + 1), true
	default:
		return int(g.anyMagnitude(uint64(room))), true
	}
}

// usualLimit returns the greatest extra length for a collection that is inside nesting others.
func (g *lengths) usualLimit(nesting int) int {
	size := g.size
	if size > 1 && g.spent > 0 && g.oneIn(4) {
		size = g.anySize() // Some bugs need a long collection beside a short one.
	}
	// The deepest limits are below 2, so that a type that holds a slice of itself stays finite.
	limits := [...]int{size, 8, 4, 3, 2, 2, 1}
	if g.inner {
		limits[0], limits[1] = 4, size
	}
	limit := min(size, limits[min(nesting, len(limits)-1)])
	const large = 512
	if g.spent > large && nesting > 0 {
		return min(limit, 2)
	}
	return limit
}

// spendNode counts an alternative of a generator that refers to itself, at the given depth.
// It reports whether the value should stop growing there.
func (g *lengths) spendNode(depth int) bool {
	if g.size == 0 {
		g.pickStyle()
	}
	if depth == 1 {
		g.nodes = 0
	}
	g.nodes++
	return g.nodes > 2*g.size
}
