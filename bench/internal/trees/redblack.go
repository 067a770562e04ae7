package trees

// redBlack is the red-black tree, with Okasaki's insertion and Kahrs's deletion.
type redBlack struct{ bug mutant }

// unbalanced is the panic of a deletion that meets a shape which no valid tree has.
type unbalanced struct{}

func (redBlack) valid(n *node) bool {
	_, ok := blackDepth(n)
	return ok && !isRed(n) && keysAscend(n)
}

// blackDepth counts the black nodes on a path to a leaf. ok is false if paths differ in that
// count, or if a red node has a red child.
func blackDepth(n *node) (depth int, ok bool) {
	if n == nil {
		return 0, true
	}
	left, leftOK := blackDepth(n.left)
	right, rightOK := blackDepth(n.right)
	ok = leftOK && rightOK && left == right
	if n.color == black {
		return left + 1, ok
	}
	return left, ok && !isRed(n.left) && !isRed(n.right)
}

func blackRoot(n *node) *node {
	if isRed(n) {
		return n.withColor(black)
	}
	return n
}

// rotated is the result of every rotation. Its arguments are in the order of their keys.
func rotated(a *node, x entry, b *node, y entry, c *node, z entry, d *node) *node {
	return &node{red, &node{black, a, x, b}, y, &node{black, c, z, d}}
}

// balance builds a node. If it is black, and has a red child with a red child, it is rotated.
func (rb redBlack) balance(c color, left *node, e entry, right *node) *node {
	if c == black && isRed(left) {
		if low := left.left; isRed(low) {
			if rb.bug == swapCD {
				return rotated(low.left, low.entry, low.right, left.entry, right, e, left.right)
			}
			return rotated(low.left, low.entry, low.right, left.entry, left.right, e, right)
		}
		if middle := left.right; isRed(middle) {
			return rotated(left.left, left.entry, middle.left, middle.entry, middle.right, e, right)
		}
	}
	if c == black && isRed(right) {
		if middle := right.left; isRed(middle) {
			if rb.bug == swapBC {
				return rotated(left, e, middle.right, middle.entry, middle.left, right.entry, right.right)
			}
			return rotated(left, e, middle.left, middle.entry, middle.right, right.entry, right.right)
		}
		if high := right.right; isRed(high) {
			return rotated(left, e, right.left, right.entry, high.left, high.entry, high.right)
		}
	}
	return &node{c, left, e, right}
}

func (rb redBlack) insert(e entry, n *node) *node { return blackRoot(rb.insertBelow(e, n)) }

func (rb redBlack) insertBelow(e entry, n *node) *node {
	if n == nil || rb.bug == insertDropsTree {
		if rb.bug == miscolorInsert {
			return &node{color: black, entry: e}
		}
		return &node{color: red, entry: e}
	}
	if e.key < n.key {
		left := rb.insertBelow(e, n.left)
		if rb.bug == noBalanceLeft {
			return n.withLeft(left)
		}
		return rb.balance(n.color, left, n.entry, n.right)
	}
	if e.key > n.key && rb.bug != insertNeverGoesRight {
		right := rb.insertBelow(e, n.right)
		if rb.bug == noBalanceRight {
			return n.withRight(blackRoot(right))
		}
		return rb.balance(n.color, n.left, n.entry, right)
	}
	return replaceValue(rb.bug, n, e.value)
}

func (rb redBlack) delete(key int, n *node) *node {
	rest := rb.deleteBelow(key, n)
	if rb.bug == miscolorDelete {
		return rest
	}
	return blackRoot(rest)
}

func (rb redBlack) deleteBelow(key int, n *node) *node {
	if n == nil {
		return nil
	}
	if key == n.key {
		return rb.join(n.left, n.right)
	}
	child, isLeft := descend(rb.bug, key, n)
	rest := rb.deleteBelow(key, child)
	switch {
	case rb.bug == deleteDropsPath:
		return rest
	case isLeft && isBlack(child):
		return rb.balanceLeft(rest, n.entry, n.right)
	case isLeft:
		return &node{red, rest, n.entry, n.right}
	case isBlack(child):
		return rb.balanceRight(n.left, n.entry, rest)
	}
	return &node{red, n.left, n.entry, rest}
}

// balanceLeft builds a node whose left side has one black node too few on each path.
func (rb redBlack) balanceLeft(left *node, e entry, right *node) *node {
	if isRed(left) {
		return &node{red, left.withColor(black), e, right}
	}
	if isBlack(right) {
		return rb.balance(black, left, e, right.withColor(red))
	}
	if right == nil || !isBlack(right.left) {
		panic(unbalanced{})
	}
	middle, outer := right.left, rb.lower(right.right, miscolorBalanceLeft)
	return &node{red, &node{black, left, e, middle.left}, middle.entry, rb.balance(black, middle.right, right.entry, outer)}
}

// balanceRight is the mirror image of balanceLeft.
func (rb redBlack) balanceRight(left *node, e entry, right *node) *node {
	if isRed(right) {
		return &node{red, left, e, right.withColor(black)}
	}
	if isBlack(left) {
		return rb.balance(black, left.withColor(red), e, right)
	}
	if left == nil || !isBlack(left.right) {
		panic(unbalanced{})
	}
	middle, outer := left.right, rb.lower(left.left, miscolorBalanceRight)
	return &node{red, rb.balance(black, outer, left.entry, middle.left), middle.entry, &node{black, middle.right, e, right}}
}

// lower turns a black root red. The mutant skippedBy leaves the tree as it is.
func (rb redBlack) lower(n *node, skippedBy mutant) *node {
	if rb.bug == skippedBy {
		return n
	}
	if !isBlack(n) {
		panic(unbalanced{})
	}
	return n.withColor(red)
}

// join merges the two children of a deleted node.
func (rb redBlack) join(low, high *node) *node {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	case isBlack(low) && isRed(high):
		return high.withLeft(rb.join(low, high.left))
	case isRed(low) && isBlack(high):
		return low.withRight(rb.join(low.right, high))
	}
	middle := rb.join(low.right, high.left)
	if isRed(middle) {
		c := low.color
		switch rb.bug {
		case miscolorJoinRed:
			c = black
		case miscolorJoinBlack:
			c = red
		}
		return &node{red, &node{c, low.left, low.entry, middle.left}, middle.entry, &node{c, middle.right, high.entry, high.right}}
	}
	if isRed(low) {
		return low.withRight(high.withLeft(middle))
	}
	return rb.balanceLeft(low.left, low.entry, high.withLeft(middle))
}
