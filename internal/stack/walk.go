package stack

import (
	"runtime"
	"strings"
	"sync"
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

// Unwinding costs by the frame, so a walk first asks for only as many as it is likely to need.
const (
	framesToUser  = 4
	framesToGuard = 16
)

// walk visits the frames above its caller, innermost first, until visit returns false
// or has been given a Guard. It unwinds batch frames at first, and more each time.
func walk(batch int, visit func(*callSite) bool) {
	var buffer [64]uintptr
	for skip := 3; ; skip, batch = skip+batch, 4*batch {
		pcs := buffer[:]
		if batch > len(buffer) {
			pcs = make([]uintptr, batch)
		}
		n := runtime.Callers(skip, pcs[:batch])
		for _, pc := range pcs[:n] {
			if site := siteAt(pc); !visit(site) || site.owner == guard {
				return
			}
		}
		if n < batch {
			return
		}
	}
}

// MarkHelper hides the caller of its caller from [Locate] and [Line], for the whole process.
func MarkHelper() {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	// A store on every call would order the callers, and so hide their data races.
	if helper := siteAt(pc[0]).helper; !helper.Load() {
		helper.Store(true)
	}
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

// A lineSearch finds [Spot.Line] among frames that it is offered innermost first.
type lineSearch struct {
	line *Frame
	rank owner
}

// offer considers a frame, and reports whether a later one could still be better.
func (s *lineSearch) offer(site *callSite) bool {
	if site.owner < s.rank {
		rank := site.owner
		if rank == user && site.helper.Load() {
			rank = dependency
		}
		if rank < s.rank {
			s.line, s.rank = &site.Frame, rank
		}
	}
	return s.rank != user
}

// Locate describes the caller's stack. A coroutine of [iter.Pull] passes a panic or
// Goexit on to the goroutine that resumed it, so there Guarded and Primary describe that
// goroutine. Finding it stops the world.
func Locate() (spot Spot) {
	search, inCoroutine := lineSearch{Unknown, ours}, false
	walk(framesToGuard, func(site *callSite) bool {
		search.offer(site)
		spot.Guarded = site.owner == guard
		spot.Primary = spot.Primary || site.startsPrimary()
		inCoroutine = inCoroutine || site.Function == "runtime.corostart"
		return true
	})
	if inCoroutine {
		spot.Guarded, spot.Primary = describeResumer()
	}
	spot.Line = search.line
	return spot
}

// Line returns Locate().Line, and unwinds little further than that frame.
func Line() *Frame {
	search := lineSearch{Unknown, ours}
	walk(framesToUser, search.offer)
	return search.line
}

var calls sync.Map // hash of program counters → *Frame

// Caller returns the innermost frame that is not ours, helper or not. Two calls on one
// line give two pointers.
func Caller() *Frame {
	// Inlined calls can share the counter of that frame, but not those of the frames within.
	var path uint64
	caller := Unknown
	walk(framesToUser, func(site *callSite) bool {
		path = (path ^ uint64(site.pc)) * hashMultiplier
		if site.owner >= standard {
			return true
		}
		call, ok := calls.Load(path)
		if !ok {
			call, _ = calls.LoadOrStore(path, new(site.Frame))
		}
		caller = call.(*Frame)
		return false
	})
	return caller
}

// Foreign returns the frames above the nearest [Guard], less ours and the runtime's.
func Foreign() (frames []*Frame) {
	walk(framesToGuard, func(site *callSite) bool {
		// WaitGroup.Go recovers a panic only to raise it again.
		if site.isForeign() && !strings.HasPrefix(site.Function, "sync.(*WaitGroup).Go.") {
			frames = append(frames, &site.Frame)
		}
		return true
	})
	return frames
}
