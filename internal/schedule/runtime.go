// Package schedule chooses which goroutine of a case runs next.
//
// It works only in a binary that was built by go tool interleave, whose runtime lets one
// goroutine of a synctest bubble run at a time. That goroutine runs until it blocks, ends, or
// reaches a scheduling point, such as a call of Mutex.Lock. A [Scheduler] then picks the next
// one, by a [Plan]. The [Trace] of a case holds the plan that repeats it.
package schedule

import (
	"slices"
	"strings"

	"github.com/purehegel/purehegel/internal/stack"
)

// The tool adds a file to this package that sets these. In any other build they are nil.
var (
	// controlNextBubble has the runtime control the next bubble that the calling goroutine makes.
	// Every goroutine of the bubble runs start, which must call its task's body. The calling
	// goroutine runs drive until the bubble's time may move, and again after each move. If drive
	// returns false, the bubble is abandoned. A task calls fail in place of a fatal error.
	// If traced is true, a task notes its whole stack at a
	// scheduling point, and not only the innermost call.
	controlNextBubble func(start func(), drive func() bool, fail func(value any), isPoint func(pc uintptr) bool, traced bool) bubble
	// currentTask returns the calling goroutine's task, or nil outside a controlled bubble.
	currentTask func() task
)

// A bubble is the runtime's side of one controlled bubble.
type bubble interface {
	// Ready returns a task that has become able to run since it last ran, or nil. It returns each once.
	Ready() any
	// Wait waits until Ready has a task, and returns true. It returns false instead once every
	// task is durably blocked.
	Wait() bool
	// Nudge lets other tasks run beside the current one, once that has been seen waiting or
	// running by so many calls in a row. It is safe from any goroutine.
	Nudge(whileWaiting, whileRunning int)
	// End says that no task will run again. If failed is true, the locks that are still held
	// are taken to stay so.
	End(failed bool)
}

// A task is the runtime's side of one goroutine in a controlled bubble.
type task interface {
	// Run resumes a task that Ready has returned, and returns when it has stopped.
	Run()
	// Stopped says why the task last stopped, at what operation, and where. For a new task, the
	// place is that of its go statement.
	Stopped() (why stop, operation string, at callers)
	// Seed decides the order of the task's selects, timers and maps, and its numbers from math/rand.
	Seed(uint64)
	// WaitsForEarlierBubble reports whether the task waits for a lock that was still held when
	// another bubble ended.
	WaitsForEarlierBubble() bool
	// LockHolder returns the task that holds the lock for which this one waits, or nil.
	LockHolder() any
	// Stream returns the number that was given to Name.
	Stream() int
	// Mute adds to a count. While that is positive, the task has no scheduling points. The task
	// itself may call it, and so may the scheduler while the task is stopped.
	Mute(change int)

	// Only the task itself calls the rest.

	// Body returns the function of its go statement.
	Body() func()
	// Name unmutes a task that is muted, and stops it as [named].
	Name(stream int)
	// Pause stops the task at a scheduling point.
	Pause(operation string)
}

// callers is the innermost part of a stack, followed by zeros.
type callers = [24]uintptr

// A stop is the reason why a task is not running. The values are those of the runtime's hooks.
type stop = uint8

const (
	created stop = iota
	named
	atPoint
	yielded // at runtime.Gosched
	blocked
	detached // by Nudge
	exited
)

// Available reports whether this binary was built by go tool interleave.
func Available() bool { return controlNextBubble != nil }

func current() task {
	if currentTask == nil {
		return nil
	}
	return currentTask()
}

// Controlled reports whether a [Scheduler] decides when the calling goroutine runs.
func Controlled() bool { return current() != nil }

// Begin says that the calling goroutine, which this library started, now runs the user's code
// with the stream of the given number. Until then it is given no turns of its own.
func Begin(stream int) {
	if t := current(); t != nil {
		t.Name(stream)
	}
}

// Point is a scheduling point. operation completes "preempted at a line," in a report.
func Point(operation string) {
	if t := current(); t != nil {
		t.Pause(operation)
	}
}

// WithoutPoints calls f, in which there are then no scheduling points. It is for the user's
// methods that are called only in some executions of a case, such as those that format a value.
func WithoutPoints(f func()) {
	if t := current(); t != nil {
		t.Mute(1)
		defer t.Mute(-1)
	}
	f()
}

// standardPoints lists the functions of the standard library whose operations are scheduling
// points. In the rest, many locks are taken only on first use or after a garbage collection, so a
// schedule that counted them would not repeat.
var standardPoints = []string{
	"context.", "io.(*pipe).", "net.(*pipe).", "time.(*Timer).", "time.(*Ticker).",
	"reflect.Value.send", "reflect.Value.recv", "reflect.rselect", "reflect.chanclose",
}

// isPoint reports whether an operation that returns to pc is a scheduling point. It is called in
// the middle of any operation, so it must take no lock.
func isPoint(pc uintptr) bool {
	f := stack.Resolve(pc)
	if f.IsStandard() {
		return slices.ContainsFunc(standardPoints, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) })
	}
	return !isLibrary(f)
}

// isLibrary reports whether f is in this library, or in a module that works on its behalf.
func isLibrary(f *stack.Frame) bool {
	return f.IsOurs() || strings.HasPrefix(f.Function, "github.com/ebitengine/purego") ||
		strings.HasPrefix(f.Function, "github.com/anishathalye/porcupine")
}
