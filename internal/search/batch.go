package search

import "math/bits"

// BatchSize is the most cases in a [Batch].
const BatchSize = 20_000

// A Batch is a stretch of one worker's cases that can be repeated by itself. A long search is
// many batches, so that going back to one of its cases does not take long.
type Batch struct {
	// Seed, Budget and Workers are those of the whole search. Budget is its number of cases.
	Seed            uint64
	Budget, Workers int
	// Worker and Round count from 0.
	Worker, Round int
	// NoEngine is whether Go makes every case.
	NoEngine bool
}

// Number returns the number in the whole search of the batch's i-th case.
func (b Batch) Number(i int) int { return b.Worker + b.Workers*(b.Round*BatchSize+i) }

// EngineCase returns the number in the whole search of the k-th case that the engine makes, counting
// from 0. It is at most k², so the engine makes at least √n of any first n cases.
//
// Past the length of a default search, its cases come in groups that double in size. The engine
// is faster while its code is in the processor's cache.
func (b Batch) EngineCase(k int) int {
	const spread = 10
	if k < spread || k*k >= b.Budget {
		return k * k
	}
	first := spread << (bits.Len(uint(k/spread)) - 1)
	return first*first + k - first
}

// OwnSeed returns a seed that differs for each batch. The first batch has the search's own.
func (b Batch) OwnSeed() uint64 { return b.Seed + 0x9E3779B97F4A7C15*uint64(b.Number(0)) }

// Valid reports whether a search could have had the batch.
func (b Batch) Valid() bool {
	return b.Budget > 0 && 0 <= b.Worker && b.Worker < b.Workers && b.Round >= 0
}
