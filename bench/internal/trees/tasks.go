package trees

import (
	"maps"
	"slices"

	"github.com/purehegel/purehegel/bench/internal/both"
)

// A workload is a kind of tree, and ETNA's list of the properties that catch each of its mutants.
type workload struct {
	name    string
	colored bool
	with    func(mutant) operations
	catches map[mutant][]property
}

var searchTrees = workload{"bst", false, func(bug mutant) operations { return plain{bug} }, map[mutant][]property{
	insertDropsTree:      {insertPost, insertModel, deleteInsert, insertInsert, insertUnion, unionDeleteInsert},
	insertNeverGoesRight: {insertPost, insertModel, insertDelete, deleteInsert, insertInsert, insertUnion, unionDeleteInsert},
	insertKeepsOldValue:  {insertPost, insertModel, insertDelete, insertInsert, insertUnion, unionDeleteInsert},
	deleteDropsPath:      {deleteModel, deletePost, deleteDelete, deleteInsert, deleteUnion, insertDelete, unionDeleteInsert},
	deleteGoesWrongWay:   {deleteModel, deletePost, deleteDelete, deleteInsert, deleteUnion, unionDeleteInsert},
	unionAssumesOrder:    {unionValid, unionPost, unionModel, deleteUnion, insertUnion, unionDeleteInsert, unionAssociative, unionIdempotent},
	unionComparesRoot:    {unionValid, unionPost, unionModel, deleteUnion, insertUnion, unionDeleteInsert, unionAssociative},
	unionLosesBias:       {unionPost, unionModel, deleteUnion, insertUnion, unionDeleteInsert, unionAssociative},
}}

var withoutUnion = []property{
	insertValid, insertModel, insertPost, deleteValid, deletePost, deleteModel, deleteDelete, deleteInsert, insertDelete, insertInsert,
}

var redBlackTrees = workload{"rbt", true, func(bug mutant) operations { return redBlack{bug} }, map[mutant][]property{
	insertDropsTree:      {insertPost, insertModel, deleteInsert, insertInsert},
	insertNeverGoesRight: {insertPost, insertModel, insertDelete, deleteInsert, insertInsert},
	insertKeepsOldValue:  {insertPost, insertModel, insertDelete, insertInsert},
	deleteDropsPath:      {deleteModel, deletePost, deleteDelete, deleteInsert, insertDelete},
	deleteGoesWrongWay:   {deleteModel, deletePost, deleteDelete, deleteInsert},
	miscolorInsert:       {insertValid, deleteInsert},
	miscolorDelete:       {deleteValid},
	miscolorBalanceLeft:  {deleteValid, deleteDelete},
	miscolorBalanceRight: {deleteValid, deleteDelete},
	miscolorJoinRed:      {deleteValid},
	miscolorJoinBlack:    {deleteValid, deleteDelete},
	noBalanceLeft:        {insertValid, deleteInsert, insertDelete},
	noBalanceRight:       {insertValid, deleteInsert, insertDelete},
	swapCD:               withoutUnion,
	swapBC:               withoutUnion,
}}

var (
	keys     = both.Int()
	booleans = both.Bool()
)

func drawEntry(t both.T) entry { return entry{keys.Draw(t), booleans.Draw(t)} }

// byAPI draws a tree by inserting a list of entries with the correct code.
func (w workload) byAPI() func(both.T) *node {
	correct, lists := w.with(""), both.SliceOf(both.Custom(drawEntry))
	return func(t both.T) *node {
		var tree *node
		for _, e := range lists.Draw(t) {
			tree = correct.insert(e, tree)
		}
		return tree
	}
}

// byType draws any tree, and rejects the case unless it is valid.
func (w workload) byType() func(both.T) *node {
	correct := w.with("")
	trees := both.Recursive(both.Just[*node](nil), func(t both.T, child both.Gen[*node]) *node {
		c := black
		if w.colored {
			c = color(booleans.Draw(t))
		}
		return &node{c, child.Draw(t), drawEntry(t), child.Draw(t)}
	})
	return func(t both.T) *node {
		tree := trees.Draw(t)
		t.Assume(correct.valid(tree))
		return tree
	}
}

// on returns p as a property of ops that draws its own arguments.
func (p property) on(ops operations, drawTree func(both.T) *node) func(both.T) bool {
	return func(t both.T) bool {
		in := input{operations: ops}
		for i := range p.trees {
			in.trees[i] = drawTree(t)
		}
		for i := range p.keys {
			in.keys[i] = keys.Draw(t)
		}
		for i := range p.values {
			in.values[i] = booleans.Draw(t)
		}
		return p.check(&in)
	}
}

func (w workload) group(style string, drawTree func(both.T) *node) both.Group {
	group := both.Group{Name: w.name + " " + style}
	for _, bug := range slices.Sorted(maps.Keys(w.catches)) {
		for _, p := range w.catches[bug] {
			name := style + w.name + string(bug) + p.name
			group.Tasks = append(group.Tasks, both.Task{Name: name, Holds: p.on(w.with(bug), drawTree)})
		}
	}
	return group
}

// Groups returns the tasks of each workload, for each way of drawing a tree.
func Groups() []both.Group {
	var groups []both.Group
	for _, w := range []workload{searchTrees, redBlackTrees} {
		groups = append(groups, w.group("by-api", w.byAPI()), w.group("by-type", w.byType()))
	}
	return groups
}
