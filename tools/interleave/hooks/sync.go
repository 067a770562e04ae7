//go:build ignore

// This file is added to package sync.

package sync

import "unsafe"

//go:linkname interleavePoint runtime.interleavePoint
func interleavePoint(operation string)

//go:linkname interleaveHold runtime.interleaveHold
func interleaveHold(lock unsafe.Pointer, size uintptr, held bool)

// interleaveHold says that the caller has begun or ceased to keep others waiting for m.
func (m *Mutex) interleaveHold(held bool) { interleaveHold(unsafe.Pointer(m), unsafe.Sizeof(*m), held) }

// interleaveHoldSemaphore is the same for one side of an RWMutex.
func interleaveHoldSemaphore(semaphore *uint32, held bool) {
	interleaveHold(unsafe.Pointer(semaphore), unsafe.Sizeof(*semaphore), held)
}
