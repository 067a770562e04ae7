//go:build ignore

package runtime

import "internal/stringslite"

// An interleaveRandom is the random numbers of one task. Each use has its own, so that one which
// happens only in some executions, such as filling a cache, does not change the others.
type interleaveRandom struct {
	seed uint64
	// These count the task's scheduling points, and the numbers that it has used for orders and for math/rand.
	points, orders, numbers uint64
}

func (t *interleaveTask) Seed(seed uint64) { t.seed, t.points = interleaveMix(seed), 0 }

// interleaveMix is the finalizer of the SplitMix64 generator.
func interleaveMix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

func (r *interleaveRandom) nth(n, use uint64) uint64 {
	return interleaveMix(r.seed + (3*n+use+1)*0x9E3779B97F4A7C15)
}

// interleaveOrder returns a number below n that orders the cases of a select, or timers that are
// due at the same time. Outside a task it returns usual.
func interleaveOrder(usual uint32, n uint64) uint32 {
	t := interleaveCurrent()
	if t == nil {
		return usual
	}
	t.orders++
	return uint32(t.nth(t.orders, 0) % n)
}

// interleaveFixesHashes is true while the runtime makes the keys of its hash functions. They would
// otherwise differ in each process, and with them the layout of hash tables.
var interleaveFixesHashes bool

var interleaveHashKeys uint64

func interleaveHashKey() uint64 {
	interleaveHashKeys++
	return interleaveMix(interleaveHashKeys)
}

// mapRandom returns the seed of a map, or the place at which a loop over one starts.
func (r *interleaveRandom) mapRandom() uint64 { return r.nth(r.points, 1) }

// interleaveMathRandom answers a call of rand if it comes from a task's use of math/rand or maphash. Other
// callers, such as os.CreateTemp, need numbers that differ from one execution to the next.
//
//go:noinline
func interleaveMathRandom() (uint64, bool) {
	t := interleaveCurrent()
	var pc [1]uintptr
	if t == nil || getg().m.locks > 0 || callers(2, pc[:]) == 0 {
		return 0, false
	}
	// The caller may have been inlined, as maphash.MakeSeed is.
	inlined, frame := newInlineUnwinder(findfunc(pc[0]), pc[0]-1)
	if caller := inlined.srcFunc(frame).name(); !stringslite.HasPrefix(caller, "math/rand") && !stringslite.HasPrefix(caller, "hash/maphash") {
		return 0, false
	}
	t.numbers++
	return t.nth(t.numbers, 2), true
}
