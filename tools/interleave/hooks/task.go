//go:build ignore

package runtime

import (
	"internal/stringslite"
	"unsafe"
)

// An interleaveTask is a goroutine of a controlled bubble, with the coroutines that it resumes.
type interleaveTask struct {
	b    *interleaveBubble
	g    *g
	body func()

	// The bubble's lock guards these.
	state       interleaveState
	next, older *interleaveTask // in the queue, and in the list of all tasks
	stop        interleaveStop
	stoppedAt   interleaveStack
	operation   string

	// The task writes these while it runs.
	stack    interleaveStack
	nextStop interleaveStop
	nextName string
	reason   waitReason
	unlockf  func(*g, unsafe.Pointer) bool
	waitsFor uintptr // the address of a semaphore
	muted    int
	stream   int
	interleaveRandom
}

type interleaveStack = [24]uintptr

type interleaveState uint8

const (
	interleaveQueued interleaveState = iota // parked until the root resumes it
	interleaveRunning
	interleaveBlocked
	interleaveDetached // running or waiting, while other tasks run too
	interleaveExited
)

// An interleaveStop says why a task stopped. The values are those of package schedule.
type interleaveStop = uint8

const (
	interleaveStopNew interleaveStop = iota
	interleaveStopNamed
	interleaveStopPoint
	interleaveStopYield
	interleaveStopBlocked
	interleaveStopDetached
	interleaveStopExited
)

// interleaveCurrent returns the calling task, or nil. The collector takes a goroutine out of its
// bubble while it works on it.
//
//go:nosplit
func interleaveCurrent() *interleaveTask {
	if gp := getg(); gp.bubble != nil {
		return gp.task
	}
	return nil
}

//go:linkname interleaveSelf
func interleaveSelf() any {
	if t := interleaveCurrent(); t != nil {
		return t
	}
	return nil
}

// interleaveGo does the work of the go statement at pc, if it is in a controlled bubble.
func interleaveGo(fn *funcval, pc uintptr) bool {
	bubble := getg().bubble
	if bubble == nil || bubble.interleave == nil || fn == nil || stringslite.HasPrefix(funcname(findfunc(fn.fn)), "runtime.") {
		return false
	}
	bubble.interleave.newTask(*(*func())(unsafe.Pointer(&fn)), pc)
	if t := interleaveCurrent(); t != nil && t.stopsAt(pc) {
		t.pause(interleaveStopPoint, "after go", pc, 2)
	}
	return true
}

func (b *interleaveBubble) newTask(body func(), pc uintptr) (created *g) {
	t, parent := &interleaveTask{b: b, body: body}, getg()
	t.stoppedAt[0] = pc
	if parent.task != nil {
		callers(3, t.stoppedAt[:])
	}
	systemstack(func() {
		created = newproc1(*(**funcval)(unsafe.Pointer(&b.start)), parent, pc, true, waitReasonSemacquire)
	})
	t.g, created.task = created, t
	lock(&b.mu)
	t.older, b.tasks = b.tasks, t
	b.enqueue(t)
	b.unlockAndWakeRoot(false)
	return created
}

func (t *interleaveTask) Body() func()    { return t.body }
func (t *interleaveTask) Mute(change int) { t.muted += change }
func (t *interleaveTask) Stream() int     { return t.stream }

func (t *interleaveTask) Stopped() (why uint8, operation string, stack interleaveStack) {
	lock(&t.b.mu)
	why, operation, stack = t.stop, t.operation, t.stoppedAt
	unlock(&t.b.mu)
	return why, operation, stack
}

func (t *interleaveTask) Run() {
	b := t.b
	lock(&b.mu)
	t.state, b.current, b.nudges = interleaveRunning, t, 0
	interleaveResume(t.g, true)
	for b.current != nil || b.parking > 0 {
		b.parkRoot()
	}
	unlock(&b.mu)
}

// stop ends the turn of t, if it has one. The caller holds the lock.
func (b *interleaveBubble) stop(t *interleaveTask, why interleaveStop, operation string) {
	if b.current == t {
		b.current = nil
	}
	t.stop, t.operation, t.stoppedAt = why, operation, t.stack
}

// pause parks the calling task until the root resumes it. It notes the stack from the skip-th
// caller of its caller, or only pc if that is enough.
func (t *interleaveTask) pause(why interleaveStop, operation string, pc uintptr, skip int) {
	t.nextStop, t.nextName, t.stack = why, operation, interleaveStack{pc}
	if t.b.traced || pc == 0 {
		callers(skip+1, t.stack[:])
	}
	t.points++
	gopark(interleavePause, nil, waitReasonSemacquire, traceBlockSync, 1)
}

func interleavePause(gp *g, _ unsafe.Pointer) bool {
	t := gp.task
	t.releaseRace()
	lock(&t.b.mu)
	if t.nextStop != interleaveStopBlocked {
		t.b.stop(t, t.nextStop, t.nextName)
	}
	t.b.enqueue(t)
	t.b.unlockAndWakeRoot(true)
	return true
}

// releaseRace orders what t has done before the end of the bubble, in case t never runs again.
func (t *interleaveTask) releaseRace() {
	if raceenabled {
		racereleasemergeg(t.g, t.b.bubble.raceaddr())
	}
}

// interleaveBlocks reports whether the caller is a task that is about to wait for something
// during which other tasks must run. Waits for the runtime, or for a lock that is held outside the
// bubble, are short and do not repeat, so the task keeps its turn through them.
func interleaveBlocks(unlockf func(*g, unsafe.Pointer) bool, reason waitReason) bool {
	t := interleaveCurrent()
	switch {
	case t == nil:
		return false
	case reason.isMutexWait():
		lock(&t.b.mu)
		known := t.b.knowsHolder(t) || t.b.readsBeside(t)
		unlock(&t.b.mu)
		if !known {
			return false
		}
	case reason.isIdleInSynctest():
	case reason != waitReasonChanReceive && reason != waitReasonChanSend && reason != waitReasonSelect &&
		reason != waitReasonSyncWaitGroupWait && reason != waitReasonIOWait:
		return false
	}
	t.unlockf, t.reason, t.stack = unlockf, reason, interleaveStack{}
	callers(2, t.stack[:])
	return true
}

// interleaveBlock takes the place of the function that gopark was given.
func interleaveBlock(gp *g, waitLock unsafe.Pointer) bool {
	t := gp.task
	b, unlockf := t.b, t.unlockf
	t.releaseRace()
	lock(&b.mu)
	b.stop(t, interleaveStopBlocked, t.reason.String())
	t.state = interleaveBlocked
	b.parking++
	unlock(&b.mu)
	parks := unlockf == nil || unlockf(gp, waitLock)
	lock(&b.mu)
	b.parking--
	b.unlockAndWakeRoot(parks)
	return parks
}

// interleaveReady puts a blocked task in the queue instead of letting it run, and reports whether gp is one.
//
//go:yeswritebarrierrec
func interleaveReady(gp *g) bool {
	t := gp.task
	lock(&t.b.mu)
	if t.state != interleaveBlocked || t.g != gp {
		unlock(&t.b.mu)
		return false
	}
	t.b.enqueue(t)
	t.b.unlockAndWakeRoot(false)
	return true
}

// interleaveWoken makes a task wait for its turn if it was woken in another way than by ready, as
// the network poller does.
func interleaveWoken() {
	t := getg().task
	lock(&t.b.mu)
	blocked := t.state == interleaveBlocked
	unlock(&t.b.mu)
	if blocked {
		t.nextStop = interleaveStopBlocked
		gopark(interleavePause, nil, waitReasonSemacquire, traceBlockSync, 1)
	}
}

func interleaveExit(gp *g) {
	t := gp.task
	gp.task, gp.nextBubble = nil, nil
	if t == nil {
		return
	}
	lock(&t.b.mu)
	if t.g == gp {
		t.b.stop(t, interleaveStopExited, "")
		t.state, t.body = interleaveExited, nil
	}
	t.b.unlockAndWakeRoot(true)
}

// interleaveHandOver passes the caller's task, if it has one, to the coroutine that it is about to resume.
func interleaveHandOver(c *coro) {
	gp, next := getg(), c.gp.ptr()
	if next == nil {
		return
	}
	next.task = gp.task
	if t := gp.task; t != nil {
		lock(&t.b.mu)
		t.g = next
		unlock(&t.b.mu)
	}
}
