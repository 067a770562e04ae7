//go:build !hegel_portable && !hegel_noengine && !android && !ios && ((linux && (amd64 || arm64)) || (darwin && arm64) || (windows && amd64))

package ffi

import (
	"unsafe"

	"github.com/purehegel/purehegel/internal/race"
)

const hasStub = true

// stubAddress is the C function in assembly that makes the calls of a batch.
var stubAddress unsafe.Pointer

// cgocall tells the scheduler that the goroutine is in foreign code, so a long
// call does not hold up the collector. purego links to it too.
//
//go:linkname cgocall runtime.cgocall
//go:noescape
func cgocall(fn, arg unsafe.Pointer) int32

func runBatch(b *batch, mayCallBack bool) {
	// The race detector takes a foreign call for synchronization, which would hide
	// races between goroutines that draw. Go code in a callback needs its locks seen.
	if race.Enabled && !mayCallBack {
		race.Disable()
		defer race.Enable()
	}
	cgocall(stubAddress, unsafe.Pointer(b))
}
