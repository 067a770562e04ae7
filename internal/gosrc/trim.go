package gosrc

import (
	"fmt"
	"strings"

	"github.com/purehegel/purehegel/internal/quota"
)

const (
	// leastShare is the cost up to which a value is shown whole or not at all.
	leastShare = 80
	// gapCost is about the size of a comment that says what was left out.
	gapCost = 24
)

// cost estimates the bytes that n takes when wrapped at a depth.
func (n *node) cost(depth int) int { return n.size + n.tabs + n.lines*(depth+1) }

// trim returns n, cut down to about budget bytes if it is larger.
func trim(n *node, budget, depth int) *node {
	size := n.cost(depth)
	if n.form == formString && size <= budget {
		size = len(quote(n.content)) // The size of a long string leaves out its escapes.
	}
	if size <= max(budget, leastShare) {
		return n
	}
	switch {
	case n.form == formString:
		return trimContent(n, budget, quote, " + ")
	case n.form == formProse:
		return trimContent(n, budget, func(s string) string { return s }, " ")
	case n.form == formWrapper:
		return wrapper(n.open, trim(n.items[0], budget-(n.size-n.items[0].size), depth), n.close)
	case len(n.items) > 0:
		return trimList(n, budget-len(n.open)-depth, depth+1)
	}
	return n
}

func trimContent(n *node, budget int, show func(string) string, joiner string) *node {
	s := n.content
	budget = max(budget, leastShare) - gapCost
	for keep := min(budget, len(s)-1) / 2; ; keep = keep * 3 / 4 {
		i, j := runeStart(s, keep), runeStart(s, len(s)-keep)
		start, end := show(s[:i]), show(s[j:])
		if len(start)+len(end) <= budget {
			return text(start + " " + comment(leftOut(j-i, "byte")) + joiner + end)
		}
	}
}

// trimList gives each item a share of the budget, and drops items from the
// middle if that is not enough.
func trimList(n *node, budget, depth int) *node {
	costs := make([]int, len(n.items))
	for i := range costs {
		costs[i] = n.itemCost(i, depth)
	}
	share := max(quota.Cap(costs, budget), leastShare)
	noun := "field"
	if n.form == formList {
		// A few readable elements beat many mangled ones.
		share, noun = max(share, (budget-gapCost)/4), "element"
	}
	head, tail := keptEnds(costs, share, budget)
	if head == 0 && tail == len(costs) {
		return text(n.open + " " + comment(leftOut(len(costs), noun)) + " " + n.close)
	}
	var keys, items []*node
	for i := range n.items {
		var key, item *node
		switch {
		case i < head || i >= tail:
			key, item = n.trimItem(i, share, depth)
		case i == head:
			gap := "// " + leftOut(tail-head, noun)
			key, item = text(""), &node{form: formGap, open: gap, size: len(gap), tall: true}
		default:
			continue
		}
		items = append(items, item)
		if n.keys != nil {
			keys = append(keys, key)
		}
	}
	return list(n.form, strings.TrimSuffix(n.open, "{"), keys, items)
}

func (n *node) itemCost(i, depth int) int {
	item := n.items[i]
	cost := item.cost(depth) + len(", ")
	if n.keys != nil {
		return cost + n.keys[i].size + len(": ") + depth
	}
	if !item.isScalar() {
		return cost + depth
	}
	return cost
}

// trimItem returns a nil key if the list has none.
func (n *node) trimItem(i, share, depth int) (key, item *node) {
	if n.keys != nil {
		key = trim(n.keys[i], share/2, depth)
		share -= key.size
	}
	return key, trim(n.items[i], share-depth, depth)
}

// keptEnds chooses the items before head and from tail on, each capped at share.
func keptEnds(costs []int, share, budget int) (head, tail int) {
	for tail = len(costs); head < tail; {
		next := head
		if head > len(costs)-tail {
			next = tail - 1
		}
		if budget -= min(costs[next], share); budget < 0 {
			break
		}
		if next == head {
			head++
		} else {
			tail--
		}
	}
	return head, tail
}

func leftOut(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s left out", count, noun)
}
