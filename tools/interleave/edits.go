package main

import "fmt"

// supportedReleases names the releases of Go on which the edits are tested.
const supportedReleases = "1.26 or 1.27"

// A patch is all that changes in one package.
type patch struct {
	edits []edit
	// added names files in the folder hooks.
	added []string
	// atomic is whether to give every atomic operation of the package a hook.
	atomic bool
}

// An edit changes one function, without moving any of its lines.
type edit struct {
	// function is a name such as "gopark" or "Mutex.Lock". "type g" names a struct, which gets
	// after as its last fields.
	function string
	// statement is the start of the statement to change. If it is "", the edit is of the whole body.
	statement string
	// before and after are inserted around that statement.
	before, after string
}

func (e edit) String() string {
	if e.statement == "" {
		return e.function
	}
	return fmt.Sprintf("%q in %s", e.statement, e.function)
}

// before is the call that makes a scheduling point before an operation.
func before(operation string) string {
	return fmt.Sprintf("interleavePoint(%q); ", "before "+operation)
}

// around makes a point after the operation too. That is needed where the operation lets other
// goroutines go on, since the code that follows may change state that has no points of its own.
func around(operation string) string {
	return before(operation) + fmt.Sprintf("defer interleavePoint(%q); ", "after "+operation)
}

var patches = map[string]patch{
	"runtime":     {edits: runtimeEdits, added: []string{"bubble.go", "task.go", "points.go", "locks.go", "random.go"}},
	"sync":        {edits: syncEdits(), added: []string{"sync.go"}},
	"sync/atomic": {added: []string{"atomic.go"}, atomic: true},

	"github.com/purehegel/purehegel/internal/schedule": {added: []string{"schedule.go"}},
}

var runtimeEdits = []edit{
	{function: "type g", after: "task *interleaveTask; nextBubble *interleaveBubble"},
	{function: "type synctestBubble", after: "interleave *interleaveBubble"},

	// These start, stop and resume goroutines.
	{"synctestRun", "systemstack(func() {\n\t\tfv :=", "if !interleaveBegin(bubble, f, pc) { ", " }"},
	{"synctestRun", "gopark(", "if !interleaveDrive(bubble) { ", " }"},
	{"newproc", "systemstack(", "if !interleaveGo(fn, pc) { ", " }"},
	{function: "gopark", before: "blocks := interleaveBlocks(unlockf, reason); if blocks { unlockf = interleaveBlock }; "},
	{"gopark", "mcall(", "", "; if blocks { interleaveWoken() }"},
	{function: "ready", before: "if gp.task != nil && interleaveReady(gp) { return }; "},
	{"gdestroy", "gp.bubble = nil", "interleaveExit(gp); ", ""},
	{function: "coroswitch", before: "interleaveHandOver(c); "},
	{function: "coroexit", before: "interleaveHandOver(c); "},

	// These are scheduling points.
	{function: "Gosched", before: "if interleaveYield() { return }; "},
	{function: "chansend1", before: around("a send")},
	{function: "chanrecv1", before: around("a receive")},
	{function: "chanrecv2", before: around("a receive")},
	{function: "closechan", before: around("close")},
	{function: "chanlen", before: before("len of a channel")},
	{function: "selectgo", before: around("select")},
	{function: "selectnbsend", before: around("select")},
	{function: "selectnbrecv", before: around("select")},
	{function: "reflect_chansend", before: before("a send")},
	{function: "reflect_chanrecv", before: before("a receive")},
	{function: "stopTimer", before: before("Timer.Stop")},
	{function: "resetTimer", before: before("Timer.Reset")},

	// These make waiting for a lock repeatable.
	{function: "semacquire1", before: "interleaveWaitsFor(addr); "},
	{function: "internal_sync_nanotime", before: "if interleaveCurrent() != nil { return 1 }; "},
	{function: "internal_sync_runtime_canSpin", before: "if interleaveCurrent() != nil { return false }; "},

	// These make unlocking a lock that is not held fail the case, and not end the process.
	{function: "sync_fatal", before: "interleaveFatal(s); "},
	{function: "internal_sync_fatal", before: "interleaveFatal(s); "},

	// These make the runtime's random decisions repeatable.
	{"selectgo", "j := cheaprandn(", "", "; j = interleaveOrder(j, uint64(norder+1))"},
	{"timer.maybeAdd", "t.rand = ", "", "; t.rand = interleaveOrder(t.rand, 1<<32)"},
	{function: "bootstrapRand", before: "if interleaveFixesHashes { return interleaveHashKey() }; "},
	{"schedinit", "randinit()", "", "; interleaveFixesHashes = true"},
	{"schedinit", "mcommoninit(", "interleaveFixesHashes = false; ", ""},
	{function: "maps_rand", before: "if t := interleaveCurrent(); t != nil { return t.mapRandom() }; "},
	{function: "rand", before: "if getg().task != nil { if x, ok := interleaveMathRandom(); ok { return x } }; "},
}

func syncEdits() []edit {
	// A deferred call runs once the lock is held. A writer counts as holding its lock while it
	// waits for readers, because new readers already wait for it then.
	edits := []edit{
		{function: "Mutex.Lock", before: before("Mutex.Lock") + "defer m.interleaveHold(true); "},
		{"Mutex.TryLock", "return ", before("Mutex.TryLock") + "ok := func() bool { ", " }(); if ok { m.interleaveHold(true) }; return ok"},
		{function: "Mutex.Unlock", before: around("Mutex.Unlock") + "m.interleaveHold(false); "},
		{function: "RWMutex.Lock", before: before("RWMutex.Lock") + "interleaveHoldSemaphore(&rw.readerSem, true); "},
		{function: "RWMutex.TryLock", before: before("RWMutex.TryLock")},
		{"RWMutex.TryLock", "return true", "interleaveHoldSemaphore(&rw.readerSem, true); ", ""},
		{function: "RWMutex.Unlock", before: around("RWMutex.Unlock") + "interleaveHoldSemaphore(&rw.readerSem, false); "},
		{function: "RWMutex.RLock", before: before("RWMutex.RLock") + "defer interleaveHoldSemaphore(&rw.writerSem, true); "},
		{function: "RWMutex.TryRLock", before: before("RWMutex.TryRLock")},
		{"RWMutex.TryRLock", "return true", "interleaveHoldSemaphore(&rw.writerSem, true); ", ""},
		{function: "RWMutex.RUnlock", before: around("RWMutex.RUnlock") + "interleaveHoldSemaphore(&rw.writerSem, false); "},
		{function: "rlocker.Lock", before: before("RWMutex.RLock")},
		{function: "rlocker.Unlock", before: around("RWMutex.RUnlock")},
		{function: "WaitGroup.Go", before: `defer interleavePoint("after WaitGroup.Go"); `},
	}
	for _, method := range []string{"WaitGroup.Add", "WaitGroup.Done", "Cond.Signal", "Cond.Broadcast", "Once.Do", "Pool.Put", "Map.Store"} {
		edits = append(edits, edit{function: method, before: around(method)})
	}
	for _, method := range []string{
		"WaitGroup.Wait", "Cond.Wait", "Pool.Get", "Map.Load", "Map.Clear", "Map.LoadOrStore", "Map.LoadAndDelete", "Map.Delete",
		"Map.Swap", "Map.CompareAndSwap", "Map.CompareAndDelete", "Map.Range",
	} {
		edits = append(edits, edit{function: method, before: before(method)})
	}
	return edits
}
