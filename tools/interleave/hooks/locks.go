//go:build ignore

package runtime

import (
	"internal/stringslite"
	"unsafe"
)

// A task that waits for a lock is durably blocked only if another task holds that lock. One that
// is held outside the bubble, such as that of package log, will be released without our help.

// An interleaveLock is an entry in a list of locks that are held. A lock that several readers
// hold has an entry for each.
type interleaveLock struct {
	address unsafe.Pointer
	size    uintptr
	holder  *interleaveTask
	next    *interleaveLock
}

// interleaveLeft lists the locks that were still held when the bubbles of failed cases ended.
var interleaveLeft struct {
	mu    mutex
	locks *interleaveLock
}

// interleaveHold notes that the caller has taken or released the lock whose semaphore is within
// size bytes of address.
//
//go:linkname interleaveHold
func interleaveHold(address unsafe.Pointer, size uintptr, held bool) {
	t := interleaveCurrent()
	if t == nil {
		return
	}
	b := t.b
	if held {
		entry := &interleaveLock{address: address, size: size, holder: t}
		lock(&b.mu)
		entry.next, b.locks = b.locks, entry
		unlock(&b.mu)
		return
	}
	lock(&b.mu)
	if link := interleaveFind(&b.locks, uintptr(address)); link != nil {
		*link = (*link).next
	} else {
		lock(&interleaveLeft.mu)
		if link := interleaveFind(&interleaveLeft.locks, uintptr(address)); link != nil {
			*link = (*link).next
		}
		unlock(&interleaveLeft.mu)
	}
	unlock(&b.mu)
}

// interleaveFind returns the link to the first entry of a list whose lock contains address, or nil.
func interleaveFind(link **interleaveLock, address uintptr) **interleaveLock {
	for ; *link != nil; link = &(*link).next {
		if address-uintptr((*link).address) < (*link).size {
			return link
		}
	}
	return nil
}

func interleaveWaitsFor(semaphore *uint32) {
	if t := interleaveCurrent(); t != nil {
		t.waitsFor = uintptr(unsafe.Pointer(semaphore))
	}
}

// knowsHolder reports whether the lock that t waits for is held by a task of this bubble, or was
// left held by an earlier one. The caller holds the bubble's lock.
func (b *interleaveBubble) knowsHolder(t *interleaveTask) bool {
	return interleaveFind(&b.locks, t.waitsFor) != nil || t.waitsForLeftLock()
}

// readsBeside reports whether t waits for a writer outside the bubble, which in turn waits for a
// reader inside it. The three semaphores of an RWMutex are next to each other, with the one that
// readers hold in the middle. The caller holds the bubble's lock.
func (b *interleaveBubble) readsBeside(t *interleaveTask) bool {
	const size = unsafe.Sizeof(uint32(0))
	middle := t.waitsFor + size
	if t.reason == waitReasonSyncRWMutexRLock {
		middle = t.waitsFor - size
	}
	link := interleaveFind(&b.locks, middle)
	return link != nil && (*link).size == size
}

func (t *interleaveTask) waitsForLeftLock() bool {
	lock(&interleaveLeft.mu)
	left := interleaveFind(&interleaveLeft.locks, t.waitsFor) != nil
	unlock(&interleaveLeft.mu)
	return left
}

func (t *interleaveTask) WaitsForEarlierBubble() bool {
	lock(&t.b.mu)
	waits := t.state == interleaveBlocked && t.reason.isMutexWait() && t.waitsForLeftLock()
	unlock(&t.b.mu)
	return waits
}

func (t *interleaveTask) LockHolder() any {
	lock(&t.b.mu)
	link := interleaveFind(&t.b.locks, t.waitsFor)
	var holder *interleaveTask
	if t.state == interleaveBlocked && t.reason.isMutexWait() && link != nil {
		holder = (*link).holder
	}
	unlock(&t.b.mu)
	if holder == nil {
		return nil
	}
	return holder
}

// interleaveFatal ends the calling task, if there is one, in place of a fatal error about a lock.
func interleaveFatal(message string) {
	if t := interleaveCurrent(); t != nil && stringslite.Index(message, "nlock of unlocked") >= 0 {
		t.b.fail(message)
		Goexit()
	}
}

func (b *interleaveBubble) End(failed bool) {
	getg().nextBubble = nil
	if !failed {
		return
	}
	lock(&b.mu)
	lock(&interleaveLeft.mu)
	for b.locks != nil {
		entry := b.locks
		b.locks, entry.next, interleaveLeft.locks = entry.next, interleaveLeft.locks, entry
	}
	unlock(&interleaveLeft.mu)
	unlock(&b.mu)
}
