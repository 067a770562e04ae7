package stack

import (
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

// At returns the frame for a result of [runtime.Callers].
func At(pc uintptr) *Frame { return &siteAt(pc).Frame }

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
		frame := Resolve(pc)
		helper, _ := helperFlags.LoadOrStore(frame.Function, new(atomic.Bool))
		bucket.CompareAndSwap(first, &callSite{*frame, pc, helper.(*atomic.Bool), first})
	}
}
