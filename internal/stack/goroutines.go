package stack

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// GoroutineID returns the number that tracebacks give the calling goroutine. It is slow.
func GoroutineID() string {
	var head [64]byte
	return strings.Fields(string(head[:runtime.Stack(head[:], false)]))[1]
}

// InBubble reports whether the caller is in a bubble of package testing/synctest.
func InBubble() bool {
	// Only a bubble's time has no monotonic reading.
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore that reading
}

// A Goroutine is what one goroutine is doing. Its frames are innermost first, and end
// at its outermost [Guard].
type Goroutine struct {
	State   string // such as "chan receive"
	Running bool   // it is using a processor, or would if it had one
	// InOurs is whether it is in this library, or in the standard library on its behalf.
	InOurs bool
	// Line is its innermost frame in the user's code, or else in a dependency, or else
	// in the standard library. It is never nil.
	Line  *Frame
	Users []*Frame // its frames in the user's code
	Calls []*Frame // its frames, less ours and those of package runtime
}

// Family describes the goroutine id and those that descend from it through goroutines
// that still exist, parents first. It leaves out any that has no frame in the user's code
// or a dependency, unless it is running and has one in the standard library. It stops the world.
func Family(id string) []Goroutine {
	byID, children := map[string]traceback{}, map[string][]string{}
	for _, t := range tracebacks() {
		byID[t.id] = t
		children[t.parent] = append(children[t.parent], t.id)
	}
	var family []Goroutine
	for queue := []string{id}; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if g := byID[queue[0]].goroutine(); g.isListed() {
			family = append(family, g)
		}
	}
	return family
}

func (g Goroutine) isListed() bool { return g.Line != nil && (g.Running || g.Line.owner < standard) }

// runningStates includes those in which a busy goroutine is briefly held by the runtime.
var runningStates = []string{"running", "runnable", "preempted", "copystack", "GC assist marking", "GC assist wait"}

func (t traceback) goroutine() Goroutine { return newGoroutine(t.state, t.frames()) }

// GoroutineAt describes a goroutine in the given state. pcs is a result of [runtime.Callers],
// which may be followed by zeros.
func GoroutineAt(state string, pcs []uintptr) Goroutine {
	var frames []*Frame
	for _, pc := range pcs {
		if pc != 0 {
			frames = append(frames, At(pc))
		}
	}
	g := newGoroutine(plainState(state), frames)
	g.Line = cmp.Or(g.Line, Unknown)
	return g
}

func newGoroutine(state string, frames []*Frame) Goroutine {
	g := Goroutine{State: state, Running: slices.Contains(runningStates, state)}
	if i := slices.IndexFunc(frames, func(f *Frame) bool { return f.owner != standard }); i >= 0 {
		g.InOurs = frames[i].IsOurs()
	}
	for i, f := range slices.Backward(frames) {
		if f.owner == guard {
			frames = frames[:i]
			break
		}
	}
	for _, f := range frames {
		if !f.isForeign() {
			continue
		}
		g.Calls = append(g.Calls, f)
		if g.Line == nil || f.owner < g.Line.owner {
			g.Line = f
		}
		if f.owner == user {
			g.Users = append(g.Users, f)
		}
	}
	return g
}
