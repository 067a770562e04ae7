//go:build ignore

package runtime

import (
	"internal/runtime/atomic"
	_ "unsafe" // for go:linkname
)

// interleavePoint lets another task run, if the caller of its caller is code that has
// scheduling points.
//
//go:linkname interleavePoint
//go:noinline
func interleavePoint(operation string) {
	t := interleaveCurrent()
	if t == nil || t.muted > 0 {
		return
	}
	var pc [1]uintptr
	if callers(2, pc[:]) == 1 && t.stopsAt(pc[0]) {
		t.pause(interleaveStopPoint, operation, pc[0], 2)
	}
}

// interleaveYield is interleavePoint for Gosched. It reports whether there was a point.
//
//go:noinline
//go:yeswritebarrierrec
func interleaveYield() bool {
	t := interleaveCurrent()
	var pc [1]uintptr
	if t == nil || callers(2, pc[:]) == 0 || !t.stopsAt(pc[0]) {
		return false
	}
	t.pause(interleaveStopYield, "runtime.Gosched", pc[0], 2)
	return true
}

func (t *interleaveTask) Pause(operation string) {
	if t.muted == 0 {
		t.pause(interleaveStopPoint, operation, 0, 1)
	}
}

func (t *interleaveTask) Name(stream int) {
	if t.muted > 0 {
		t.stream, t.muted = stream, 0
		t.pause(interleaveStopNamed, "", 0, 1)
	}
}

// interleaveSites remembers the latest answers of isPoint. An entry is twice a program counter,
// plus 1 if that is a point.
var interleaveSites [1 << 12]atomic.Uint64

// stopsAt reports whether the operation that returns to pc is a scheduling point.
func (t *interleaveTask) stopsAt(pc uintptr) bool {
	if t.muted > 0 || getg().m.locks > 0 {
		return false
	}
	entry := &interleaveSites[interleaveMix(uint64(pc))%uint64(len(interleaveSites))]
	if known := entry.Load(); known>>1 == uint64(pc) {
		return known&1 == 1
	}
	t.muted++
	known := uint64(pc) << 1
	if t.b.isPoint(pc) {
		known++
	}
	t.muted--
	entry.Store(known)
	return known&1 == 1
}
