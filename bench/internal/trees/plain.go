package trees

// plain is the unbalanced binary search tree.
type plain struct{ bug mutant }

func (plain) valid(n *node) bool { return keysAscend(n) }

func (p plain) insert(e entry, n *node) *node {
	if n == nil || p.bug == insertDropsTree {
		return &node{entry: e}
	}
	if e.key < n.key {
		return n.withLeft(p.insert(e, n.left))
	}
	if e.key > n.key && p.bug != insertNeverGoesRight {
		return n.withRight(p.insert(e, n.right))
	}
	return replaceValue(p.bug, n, e.value)
}

func replaceValue(bug mutant, n *node, value bool) *node {
	if bug == insertKeepsOldValue {
		return n
	}
	return n.withEntry(entry{n.key, value})
}

// descend returns the child of n in which a deletion goes on, and whether it is the left one.
func descend(bug mutant, key int, n *node) (child *node, isLeft bool) {
	isLeft = key < n.key
	if bug == deleteGoesWrongWay {
		isLeft = !isLeft
	}
	if isLeft {
		return n.left, true
	}
	return n.right, false
}

func (p plain) delete(key int, n *node) *node {
	if n == nil {
		return nil
	}
	if key == n.key {
		return concatenate(n.left, n.right)
	}
	child, isLeft := descend(p.bug, key, n)
	rest := p.delete(key, child)
	if p.bug == deleteDropsPath {
		return rest
	}
	if isLeft {
		return n.withLeft(rest)
	}
	return n.withRight(rest)
}

// concatenate joins two trees, given that every key of low is less than every key of high.
func concatenate(low, high *node) *node {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	}
	return low.withRight(high.withLeft(concatenate(low.right, high.left)))
}

// keysBelow returns the part of n whose keys are less than limit.
func keysBelow(limit int, n *node) *node {
	switch {
	case n == nil:
		return nil
	case n.key < limit:
		return n.withRight(keysBelow(limit, n.right))
	}
	return keysBelow(limit, n.left)
}

// keysAbove returns the part of n whose keys are greater than limit.
func keysAbove(limit int, n *node) *node {
	switch {
	case n == nil:
		return nil
	case n.key > limit:
		return n.withLeft(keysAbove(limit, n.left))
	}
	return keysAbove(limit, n.right)
}

// union merges two trees. Where both have a key, the value is that of a.
func (p plain) union(a, b *node) *node {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	switch p.bug {
	case unionAssumesOrder:
		return concatenate(a, b)
	case unionComparesRoot, unionLosesBias:
		return p.unionByRoots(a, b)
	}
	return &node{black, p.union(a.left, keysBelow(a.key, b)), a.entry, p.union(a.right, keysAbove(a.key, b))}
}

// unionByRoots is the union of the two mutants that compare the roots' keys.
func (p plain) unionByRoots(a, b *node) *node {
	switch {
	case a.key == b.key:
		return &node{black, p.union(a.left, b.left), a.entry, p.union(a.right, b.right)}
	case a.key > b.key:
		return p.union(b, a)
	case p.bug == unionComparesRoot:
		return a.withRight(b.withLeft(p.union(a.right, b.left)))
	}
	low, high := keysBelow(a.key, b.left), b.withLeft(keysAbove(a.key, b.left))
	return &node{black, p.union(a.left, low), a.entry, p.union(a.right, high)}
}
