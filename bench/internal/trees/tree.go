// Package trees has the binary search tree and red-black tree workloads of ETNA (Shi et al.,
// ICFP 2023). Their properties, and the mutants of the search tree, are from Hughes, "How to
// Specify It!". Mutants and properties keep the names that ETNA gives them.
package trees

type color bool

const (
	black color = false
	red   color = true
)

type entry struct {
	key   int
	value bool
}

// A node is the root of an immutable tree, and nil is the empty tree. Every node of a plain
// search tree is black.
type node struct {
	color color
	left  *node
	entry
	right *node
}

func isRed(n *node) bool   { return n != nil && n.color == red }
func isBlack(n *node) bool { return n != nil && n.color == black }

func (n *node) withLeft(left *node) *node   { return &node{n.color, left, n.entry, n.right} }
func (n *node) withRight(right *node) *node { return &node{n.color, n.left, n.entry, right} }
func (n *node) withEntry(e entry) *node     { return &node{n.color, n.left, e, n.right} }
func (n *node) withColor(c color) *node     { return &node{c, n.left, n.entry, n.right} }

// entries lists the tree from left to right.
func (n *node) entries() []entry { return n.appendTo(nil) }

func (n *node) appendTo(list []entry) []entry {
	if n == nil {
		return list
	}
	list = append(n.left.appendTo(list), n.entry)
	return n.right.appendTo(list)
}

// A lookup is the result of searching for a key.
type lookup struct{ found, value bool }

func (n *node) find(key int) lookup {
	for n != nil && n.key != key {
		if key < n.key {
			n = n.left
		} else {
			n = n.right
		}
	}
	if n == nil {
		return lookup{}
	}
	return lookup{true, n.value}
}

// keysAscend reports whether the tree is a search tree.
func keysAscend(n *node) bool {
	list := n.entries()
	for i := range len(list) - 1 {
		if list[i].key >= list[i+1].key {
			return false
		}
	}
	return true
}

// sameShape reports whether two trees have the same entries in the same places.
func sameShape(a, b *node) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.entry == b.entry && sameShape(a.left, b.left) && sameShape(a.right, b.right)
}

// A mutant is a planted bug. The zero mutant is the correct code.
type mutant string

const (
	insertDropsTree      mutant = "insert_1"
	insertNeverGoesRight mutant = "insert_2"
	insertKeepsOldValue  mutant = "insert_3"
	deleteDropsPath      mutant = "delete_4"
	deleteGoesWrongWay   mutant = "delete_5"

	unionAssumesOrder mutant = "union_6"
	unionComparesRoot mutant = "union_7"
	unionLosesBias    mutant = "union_8"

	miscolorInsert       mutant = "miscolor_insert"
	miscolorDelete       mutant = "miscolor_delete"
	miscolorBalanceLeft  mutant = "miscolor_balLeft"
	miscolorBalanceRight mutant = "miscolor_balRight"
	miscolorJoinRed      mutant = "miscolor_join_1"
	miscolorJoinBlack    mutant = "miscolor_join_2"
	noBalanceLeft        mutant = "no_balance_insert_1"
	noBalanceRight       mutant = "no_balance_insert_2"
	swapCD               mutant = "swap_cd"
	swapBC               mutant = "swap_bc"
)

// operations are what the two kinds of tree have in common.
type operations interface {
	valid(n *node) bool
	insert(e entry, n *node) *node
	delete(key int, n *node) *node
}
