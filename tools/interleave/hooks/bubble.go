//go:build ignore

// This file and the next few are added to package runtime. They let one goroutine of a synctest
// bubble run at a time, and leave the choice of it to purehegel's package schedule. The exported
// methods are documented at the interfaces in that package's runtime.go.
//
// The goroutine that made the bubble is its root. It resumes a task, and is parked until that
// task stops. A task that becomes able to run stays parked, and is put in a queue for the root.
// None of this tells the race detector of any order between tasks.

package runtime

import "unsafe"

// An interleaveBubble controls one synctest bubble.
type interleaveBubble struct {
	bubble  *synctestBubble
	start   func()      // is the function of every task
	drive   func() bool // runs on the root
	fail    func(value any)
	isPoint func(pc uintptr) bool
	traced  bool // is whether to note the stack at every stop

	mu mutex // guards the rest, and the state of each task
	// current is the task that may run, or nil.
	current *interleaveTask
	// parking counts the tasks that have stopped, but have yet to finish parking.
	parking     int
	root        *g // is set while the root is parked
	first, last *interleaveTask
	// tasks lists those that may not have exited.
	tasks *interleaveTask
	locks *interleaveLock
	// nudges counts the calls of Nudge since the current task was resumed.
	nudges int
}

//go:linkname interleaveControl
func interleaveControl(start func(), drive func() bool, fail func(value any), isPoint func(pc uintptr) bool, traced bool) any {
	b := &interleaveBubble{start: start, drive: drive, fail: fail, isPoint: isPoint, traced: traced}
	getg().nextBubble = b
	return b
}

// interleaveBegin makes the first goroutine of a new bubble, if that is to be controlled.
func interleaveBegin(bubble *synctestBubble, f func(), pc uintptr) bool {
	gp := getg()
	b := gp.nextBubble
	if b == nil {
		return false
	}
	gp.nextBubble, b.bubble, bubble.interleave = nil, bubble, b
	bubble.main = b.newTask(f, pc)
	return true
}

// interleaveDrive runs the tasks of a controlled bubble until its time may move. The root stays
// active meanwhile, so that synctest itself never takes the bubble for idle.
func interleaveDrive(bubble *synctestBubble) bool {
	b := bubble.interleave
	if b != nil && !b.drive() {
		bubble.done = true // This stops the clock, so that synctest gives up on the bubble.
	}
	return b != nil
}

func (b *interleaveBubble) Ready() any {
	lock(&b.mu)
	t := b.first
	if t != nil {
		b.first, t.next = t.next, nil
	}
	unlock(&b.mu)
	if t == nil {
		return nil
	}
	return t
}

func (b *interleaveBubble) Wait() bool {
	lock(&b.mu)
	for b.first == nil && (b.parking > 0 || !b.isDurablyBlocked()) {
		b.parkRoot()
	}
	ready := b.first != nil
	unlock(&b.mu)
	if ready {
		return true
	}
	// As in any bubble, timers that are due come first, and then a call of synctest.Wait.
	bubble := b.bubble
	if next := bubble.timers.wakeTime(); bubble.waiter == nil || 0 < next && next <= bubble.now {
		return false
	}
	bubble.incActive() // The waiter undoes this.
	goready(bubble.waiter, 0)
	return true
}

// isDurablyBlocked reports whether only the bubble itself could unblock any of its tasks.
func (b *interleaveBubble) isDurablyBlocked() bool {
	for link := &b.tasks; *link != nil; {
		t := *link
		switch {
		case t.state == interleaveExited:
			*link = t.older
			continue
		case t.state != interleaveBlocked:
			return false
		case !t.reason.isIdleInSynctest() && !(t.reason.isMutexWait() && b.knowsHolder(t)):
			return false
		}
		link = &t.older
	}
	return true
}

// parkRoot waits for a change. The caller holds the lock.
func (b *interleaveBubble) parkRoot() {
	b.root = getg()
	goparkunlock(&b.mu, waitReasonSemacquire, traceBlockSync, 1)
	lock(&b.mu)
}

// unlockAndWakeRoot releases the lock, and wakes the root unless it has to go on waiting. If
// handOver is true, the caller's goroutine has stopped, so the root can have its processor.
func (b *interleaveBubble) unlockAndWakeRoot(handOver bool) {
	var root *g
	if b.current == nil && b.parking == 0 {
		root, b.root = b.root, nil
	}
	unlock(&b.mu)
	if root != nil {
		interleaveResume(root, handOver)
	}
}

// interleaveResume is goready. If handOver is true, it does not wake another thread for gp,
// which would take several times as long as the rest of a step.
func interleaveResume(gp *g, handOver bool) {
	systemstack(func() {
		if !handOver || traceEnabled() {
			ready(gp, 0, true)
			return
		}
		casgstatus(gp, _Gwaiting, _Grunnable)
		runqput(getg().m.p.ptr(), gp, true)
	})
}

// enqueue makes t ready. The caller holds the lock.
func (b *interleaveBubble) enqueue(t *interleaveTask) {
	t.state = interleaveQueued
	if b.first == nil {
		b.first = t
	} else {
		b.last.next = t
	}
	b.last = t
}

func (b *interleaveBubble) Nudge(whileWaiting, whileRunning int) {
	lock(&b.mu)
	if t := b.current; t != nil {
		b.nudges++
		status := readgstatus(t.g) &^ _Gscan
		if b.nudges >= whileRunning || b.nudges >= whileWaiting && (status == _Gsyscall || status == _Gwaiting) {
			b.stop(t, interleaveStopDetached, "")
			t.state = interleaveDetached
		}
	}
	b.unlockAndWakeRoot(false)
}

// interleaveIsCounter reports whether address is that of a counter of go test -cover.
//
//go:linkname interleaveIsCounter
func interleaveIsCounter(address *uint32) bool {
	at := uintptr(unsafe.Pointer(address))
	return firstmoduledata.covctrs <= at && at < firstmoduledata.ecovctrs
}
