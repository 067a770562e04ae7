package ffi

// Each of these serves one case and its clones.
type (
	// A Collection decides how many elements to draw.
	Collection uintptr
	// A Repeat decides how often to run a body.
	Repeat uintptr
	// A Recursion decides the shape of one tree.
	Recursion uintptr
	// A Pool picks among identifiers that were added to it.
	Pool uintptr
)

var (
	newCollection    = declare[func(context, TestCase, uint64, uint64, *Collection) Code]("new_collection")
	collectionMore   = declare[func(context, TestCase, Collection, *bool) Code]("collection_more")
	collectionReject = declare[func(context, TestCase, Collection, *str) Code]("collection_reject")
	collectionFree   = declare[func(context, Collection) Code]("collection_free")
	newRepeat        = declare[func(context, TestCase, *Repeat) Code]("new_repeat")
	repeatMore       = declare[func(context, TestCase, Repeat, *bool) Code]("repeat_more")
	repeatFailed     = declare[func(context, TestCase, Repeat) Code]("repeat_failed")
	repeatFree       = declare[func(context, Repeat) Code]("repeat_free")
	newRecursion     = declare[func(context, TestCase, uint64, uint64, *Recursion) Code]("new_recursion")
	recursionBranch  = declare[func(context, TestCase, Recursion, uint64, *bool) Code]("recursion_branch")
	recursionLeaf    = declare[func(context, TestCase, Recursion) Code]("recursion_leaf")
	recursionRetry   = declare[func(context, TestCase, Recursion) Code]("recursion_retry")
	recursionFinish  = declare[func(context, TestCase, Recursion) Code]("recursion_finish")
	recursionFree    = declare[func(context, Recursion) Code]("recursion_free")
	newPool          = declare[func(context, TestCase, *Pool) Code]("new_pool")
	poolAdd          = declare[func(context, TestCase, Pool, *int64) Code]("pool_add")
	poolGenerate     = declare[func(context, TestCase, Pool, bool, *int64) Code]("pool_generate")
	poolRestore      = declare[func(context, TestCase, Pool, int64) Code]("pool_restore")
	poolFree         = declare[func(context, Pool) Code]("pool_free")
)

// NewCollection starts a collection. A maxLen of [math.MaxUint64] is unbounded.
func (c *Context) NewCollection(tc TestCase, minLen, maxLen uint64) (Collection, error) {
	return read[Collection](c, call4(c, newCollection, tc, minLen, maxLen, out[Collection](c)))
}

// CollectionMore reports whether to draw another element.
func (c *Context) CollectionMore(tc TestCase, coll Collection) (bool, error) {
	return read[bool](c, call3(c, collectionMore, tc, coll, out[bool](c)))
}

// CollectionReject discounts the last element.
func (c *Context) CollectionReject(tc TestCase, coll Collection, why *string) error {
	return call3(c, collectionReject, tc, coll, optionalStr(why))
}

// CollectionFree frees coll.
func (c *Context) CollectionFree(coll Collection) error {
	return call1(c, collectionFree, coll)
}

// NewRepeat starts a loop.
func (c *Context) NewRepeat(tc TestCase) (Repeat, error) {
	return read[Repeat](c, call2(c, newRepeat, tc, out[Repeat](c)))
}

// RepeatMore reports whether to run the body again.
func (c *Context) RepeatMore(tc TestCase, r Repeat) (bool, error) {
	return read[bool](c, call3(c, repeatMore, tc, r, out[bool](c)))
}

// RepeatFailed says that the last iteration failed the case. It records a choice, so it
// can give [ErrStopTest].
func (c *Context) RepeatFailed(tc TestCase, r Repeat) error {
	return call2(c, repeatFailed, tc, r)
}

// RepeatFree frees r.
func (c *Context) RepeatFree(r Repeat) error {
	return call1(c, repeatFree, r)
}

// NewRecursion starts a tree.
func (c *Context) NewRecursion(tc TestCase, maxDepth, maxLeaves uint64) (Recursion, error) {
	return read[Recursion](c, call4(c, newRecursion, tc, maxDepth, maxLeaves, out[Recursion](c)))
}

// RecursionBranch reports whether the node at depth has children.
func (c *Context) RecursionBranch(tc TestCase, r Recursion, depth uint64) (bool, error) {
	return read[bool](c, call4(c, recursionBranch, tc, r, depth, out[bool](c)))
}

// RecursionLeaf counts a leaf. After [ErrRetry], call [Context.RecursionRetry].
func (c *Context) RecursionLeaf(tc TestCase, r Recursion) error {
	return call2(c, recursionLeaf, tc, r)
}

// RecursionRetry discards the tree so far and closes its spans.
func (c *Context) RecursionRetry(tc TestCase, r Recursion) error {
	return call2(c, recursionRetry, tc, r)
}

// RecursionFinish ends the tree. After [ErrRetry], start again at the root.
func (c *Context) RecursionFinish(tc TestCase, r Recursion) error {
	return call2(c, recursionFinish, tc, r)
}

// RecursionFree frees r.
func (c *Context) RecursionFree(r Recursion) error {
	return call1(c, recursionFree, r)
}

// NewPool returns an empty pool.
func (c *Context) NewPool(tc TestCase) (Pool, error) {
	return read[Pool](c, call2(c, newPool, tc, out[Pool](c)))
}

// PoolAdd adds an identifier that is new to the case, and returns it.
func (c *Context) PoolAdd(tc TestCase, p Pool) (int64, error) {
	return read[int64](c, call3(c, poolAdd, tc, p, out[int64](c)))
}

// PoolGenerate picks an identifier. An empty pool gives [ErrAssume], but the case lives.
func (c *Context) PoolGenerate(tc TestCase, p Pool, consume bool) (int64, error) {
	return read[int64](c, call4(c, poolGenerate, tc, p, consume, out[int64](c)))
}

// PoolRestore puts back a consumed identifier.
func (c *Context) PoolRestore(tc TestCase, p Pool, id int64) error {
	return call3(c, poolRestore, tc, p, id)
}

// PoolFree frees p.
func (c *Context) PoolFree(p Pool) error {
	return call1(c, poolFree, p)
}
