package stack

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A callSite is what is known about one program counter.
type callSite struct {
	Frame
	pc     uintptr
	helper *atomic.Bool // shared by all the sites in one function
	next   *callSite    // in the same bucket of sites
}

const (
	bucketBits     = 12
	hashMultiplier = 0x9E3779B97F4A7C15 // 2^64 divided by the golden ratio
)

// sites is a hash table that only grows. A hit takes no lock and writes nothing,
// because either would order the user's goroutines and hide their data races.
var sites [1 << bucketBits]atomic.Pointer[callSite]

var helperFlags sync.Map // function name → *atomic.Bool

// siteAt returns the one callSite for a result of [runtime.Callers].
func siteAt(pc uintptr) *callSite {
	bucket := &sites[uint64(pc)*hashMultiplier>>(64-bucketBits)]
	for {
		first := bucket.Load()
		for site := first; site != nil; site = site.next {
			if site.pc == pc {
				return site
			}
		}
		found, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		helper, _ := helperFlags.LoadOrStore(found.Function, new(atomic.Bool))
		frame := newFrame(found.File, found.Line, found.Function)
		bucket.CompareAndSwap(first, &callSite{*frame, pc, helper.(*atomic.Bool), first})
	}
}
