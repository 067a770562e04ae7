package stack

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Guard calls body. If body panics or calls [runtime.Goexit], stopped gets the
// panic's value or nil, while the stack is still as it was. A panic ends there.
//
//go:noinline
func Guard(body func(), stopped func(panicked any)) {
	returned := false
	defer func() {
		if !returned {
			stopped(recover())
		}
	}()
	body()
	returned = true
}

// usualDepth is how many frames the last walk took to reach a Guard. Unwinding costs by the
// frame, and a shrinking case fails in the same place over and over.
var usualDepth atomic.Int32

// walk yields the caller's frames, innermost first, through the nearest Guard.
func walk(yield func(*Frame) bool) {
	var short [32]uintptr
	pcs := short[:min(max(usualDepth.Load(), 4), int32(len(short)))]
	for skip := 3; ; {
		n := runtime.Callers(skip, pcs)
		for i, pc := range pcs[:n] {
			f := frameAt(pc)
			if depth := int32(skip - 2 + i); f.owner == guard && usualDepth.Load() != depth {
				usualDepth.Store(depth)
			}
			if !yield(f) || f.owner == guard {
				return
			}
		}
		if n < len(pcs) {
			return
		}
		skip += n
		pcs = make([]uintptr, 4*n)
	}
}

var helpers sync.Map // function name → struct{}

// MarkHelper hides the caller of its caller from [Locate], for the whole process.
func MarkHelper() {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	if f := frameAt(pc[0]); !f.isHelper() {
		helpers.Store(f.Function, struct{}{})
	}
}

func (f *Frame) isHelper() bool {
	_, ok := helpers.Load(f.Function)
	return ok
}

// A Spot is what [Locate] finds.
type Spot struct {
	// Line is the first frame that is not ours, the standard library's, a
	// dependency's or a helper's. If there is none, it is the innermost that is not
	// ours, preferring any to the standard library's.
	Line *Frame
	// Guarded is whether a panic would reach a [Guard].
	Guarded bool
	// Primary is whether this is, outside any Guard, a test's or the main goroutine.
	Primary bool
}

// Locate describes the caller's stack.
func Locate() Spot {
	spot, best := Spot{Line: Unknown}, ours
	const found = user
	for f := range walk {
		rank := f.owner
		if rank == user && best != found && f.isHelper() {
			rank = dependency
		}
		if rank < best {
			spot.Line, best = f, rank
		}
		spot.Guarded = f.owner == guard
		if f.owner == standard && (f.Function == "testing.tRunner" || f.Function == "runtime.main") {
			spot.Primary = true
		}
	}
	return spot
}

var calls sync.Map // hash of program counters → *Frame

// Caller returns the innermost frame that is not ours, helper or not. Two calls on one
// line give two pointers.
func Caller() *Frame {
	// Inlined calls can share the counter of that frame, but not those of the frames within.
	var path uint64
	for f := range walk {
		if path = (path ^ uint64(f.pc)) * 0x9E3779B97F4A7C15; f.owner < standard {
			call, ok := calls.Load(path)
			if !ok {
				call, _ = calls.LoadOrStore(path, new(*f))
			}
			return call.(*Frame)
		}
	}
	return Unknown
}

// Foreign yields the frames above the nearest [Guard], less ours and the runtime's.
func Foreign() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for f := range walk {
			if f.owner < ours && f.Package() != "runtime" && !yield(f) {
				return
			}
		}
	}
}

// IsUsers reports whether f is in the user's own code.
func (f *Frame) IsUsers() bool { return f.owner == user }
