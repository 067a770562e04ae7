package trees

import (
	"cmp"
	"slices"
)

// An input has the arguments of a property, and the operations under test.
type input struct {
	operations
	trees  [3]*node
	keys   [2]int
	values [2]bool
}

// union is defined for the plain tree alone.
func (in *input) union(a, b *node) *node { return in.operations.(plain).union(a, b) }

// A property takes the given numbers of trees, keys and values, which are drawn in that order.
type property struct {
	name                string
	trees, keys, values int
	holds               func(in *input) bool
}

// check reports whether the property holds and no tree turns out to be unbalanced.
func (p property) check(in *input) (ok bool) {
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil, unbalanced:
		default:
			panic(cause)
		}
	}()
	return p.holds(in)
}

func sameEntries(a, b *node) bool { return slices.Equal(a.entries(), b.entries()) }

// listsAs reports whether n has the entries of model, in the order of their keys.
func listsAs(n *node, model []entry) bool {
	slices.SortFunc(model, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	return slices.Equal(n.entries(), model)
}

func entriesExcept(key int, n *node) []entry {
	return slices.DeleteFunc(n.entries(), func(e entry) bool { return e.key == key })
}

// These properties say that an operation keeps a tree valid.
var (
	insertValid = property{"InsertValid", 1, 1, 1, func(in *input) bool {
		return in.valid(in.insert(entry{in.keys[0], in.values[0]}, in.trees[0]))
	}}
	deleteValid = property{"DeleteValid", 1, 1, 0, func(in *input) bool {
		return in.valid(in.delete(in.keys[0], in.trees[0]))
	}}
	unionValid = property{"UnionValid", 2, 0, 0, func(in *input) bool {
		return in.valid(in.union(in.trees[0], in.trees[1]))
	}}
)

// These properties say what a lookup finds after an operation.
var (
	insertPost = property{"InsertPost", 1, 2, 1, func(in *input) bool {
		tree, added, sought := in.trees[0], entry{in.keys[0], in.values[0]}, in.keys[1]
		got := in.insert(added, tree).find(sought)
		if sought == added.key {
			return got == lookup{true, added.value}
		}
		return got == tree.find(sought)
	}}
	deletePost = property{"DeletePost", 1, 2, 0, func(in *input) bool {
		tree, deleted, sought := in.trees[0], in.keys[0], in.keys[1]
		got := in.delete(deleted, tree).find(sought)
		if sought == deleted {
			return !got.found
		}
		return got == tree.find(sought)
	}}
	unionPost = property{"UnionPost", 2, 1, 0, func(in *input) bool {
		a, b, sought := in.trees[0], in.trees[1], in.keys[0]
		return in.union(a, b).find(sought) == cmp.Or(a.find(sought), b.find(sought))
	}}
)

// These properties compare an operation with the same one on a list.
var (
	insertModel = property{"InsertModel", 1, 1, 1, func(in *input) bool {
		tree, added := in.trees[0], entry{in.keys[0], in.values[0]}
		return listsAs(in.insert(added, tree), append(entriesExcept(added.key, tree), added))
	}}
	deleteModel = property{"DeleteModel", 1, 1, 0, func(in *input) bool {
		tree, deleted := in.trees[0], in.keys[0]
		return listsAs(in.delete(deleted, tree), entriesExcept(deleted, tree))
	}}
	unionModel = property{"UnionModel", 2, 0, 0, func(in *input) bool {
		a, b := in.trees[0], in.trees[1]
		model := a.entries()
		for _, e := range b.entries() {
			if !a.find(e.key).found {
				model = append(model, e)
			}
		}
		return listsAs(in.union(a, b), model)
	}}
)

// These properties compare two orders of operations.
var (
	insertInsert = property{"InsertInsert", 1, 2, 2, func(in *input) bool {
		tree, last, first := in.trees[0], entry{in.keys[0], in.values[0]}, entry{in.keys[1], in.values[1]}
		swapped := in.insert(last, tree)
		if first.key != last.key {
			swapped = in.insert(first, swapped)
		}
		return sameEntries(in.insert(last, in.insert(first, tree)), swapped)
	}}
	insertDelete = property{"InsertDelete", 1, 2, 1, func(in *input) bool {
		tree, added, deleted := in.trees[0], entry{in.keys[0], in.values[0]}, in.keys[1]
		swapped := in.insert(added, tree)
		if deleted != added.key {
			swapped = in.delete(deleted, swapped)
		}
		return sameEntries(in.insert(added, in.delete(deleted, tree)), swapped)
	}}
	insertUnion = property{"InsertUnion", 2, 1, 1, func(in *input) bool {
		a, b, added := in.trees[0], in.trees[1], entry{in.keys[0], in.values[0]}
		return sameEntries(in.insert(added, in.union(a, b)), in.union(in.insert(added, a), b))
	}}
	deleteInsert = property{"DeleteInsert", 1, 2, 1, func(in *input) bool {
		tree, deleted, added := in.trees[0], in.keys[0], entry{in.keys[1], in.values[0]}
		swapped := in.delete(deleted, tree)
		if added.key != deleted {
			swapped = in.insert(added, swapped)
		}
		return sameEntries(in.delete(deleted, in.insert(added, tree)), swapped)
	}}
	deleteDelete = property{"DeleteDelete", 1, 2, 0, func(in *input) bool {
		tree, j, k := in.trees[0], in.keys[0], in.keys[1]
		return sameEntries(in.delete(j, in.delete(k, tree)), in.delete(k, in.delete(j, tree)))
	}}
	deleteUnion = property{"DeleteUnion", 2, 1, 0, func(in *input) bool {
		a, b, key := in.trees[0], in.trees[1], in.keys[0]
		return sameEntries(in.delete(key, in.union(a, b)), in.union(in.delete(key, a), in.delete(key, b)))
	}}
	unionDeleteInsert = property{"UnionDeleteInsert", 2, 1, 1, func(in *input) bool {
		a, b, e := in.trees[0], in.trees[1], entry{in.keys[0], in.values[0]}
		return sameEntries(in.union(in.delete(e.key, a), in.insert(e, b)), in.insert(e, in.union(a, b)))
	}}
	unionIdempotent = property{"UnionUnionIdem", 1, 0, 0, func(in *input) bool {
		return sameEntries(in.union(in.trees[0], in.trees[0]), in.trees[0])
	}}
	unionAssociative = property{"UnionUnionAssoc", 3, 0, 0, func(in *input) bool {
		a, b, c := in.trees[0], in.trees[1], in.trees[2]
		return sameShape(in.union(in.union(a, b), c), in.union(a, in.union(b, c)))
	}}
)
