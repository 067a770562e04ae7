package linear

import (
	"fmt"
	"math"
	"reflect"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/anishathalye/porcupine"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/equal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// checkTime is the longest that one history is checked for.
var checkTime = 5 * time.Second

// realTime reads the monotonic clock. Package time gives only virtual time in a synctest bubble,
// and that does not move while a check is computing.
//
//go:linkname realTime runtime.nanotime
func realTime() time.Duration

// A checker is the model of one log, for porcupine.
type checker struct {
	calls    []*call
	site     *stack.Frame
	initial  any
	deadline time.Duration
	timedOut bool
	// panicked is the first step in which the user's model panicked, or nil.
	panicked func()
}

// check fails the case of s unless the calls of l are linearizable.
func (l *log) check(s *draw.Stream) {
	k := &checker{calls: l.close(), site: l.site, initial: l.initial, deadline: realTime() + checkTime}
	if l.c.Outcome() != draw.Passed || len(k.calls) == 0 {
		return
	}
	schedule.WithoutPoints(func() {
		// Collecting partial orders makes a check slower, so that is left to a second one.
		ok := porcupine.CheckOperations(k.model(), k.operations())
		switch {
		case k.panicked != nil:
			k.panicked()
			s.FailAt(l.site, false, func() string { return "a model of this history panicked, but not again with the same state" })
		case ok:
		case k.timedOut:
			s.Inconclusive(l.site, fmt.Sprintf("its history of %d calls could not be checked in %v. "+
				"Use fewer goroutines or fewer calls, or a history of its own for each key", len(k.calls), checkTime))
		default:
			s.FailAt(l.site, false, func() string { return k.explain(l.c) })
		}
	})
}

func (k *checker) model() porcupine.Model {
	return porcupine.Model{
		Init:              func() any { return k.initial },
		Step:              func(state, input, _ any) (bool, any) { return k.step(state, input.(*call)) },
		Equal:             func(a, b any) bool { return k.isOver() || reflect.DeepEqual(a, b) },
		DescribeOperation: func(input, _ any) string { return input.(*call).describe("") },
		DescribeState:     func(state any) string { return source(state, "") },
	}
}

// isOver reports whether to refuse every further step, which soon ends the check.
func (k *checker) isOver() bool {
	k.timedOut = k.timedOut || realTime() > k.deadline
	return k.timedOut || k.panicked != nil
}

// step reports whether c could have given its result in state, and returns the next state. It runs
// on a goroutine of porcupine's, where a panic would end the process.
func (k *checker) step(state any, c *call) (ok bool, next any) {
	if k.isOver() {
		return false, nil
	}
	try := func() {
		var expected any
		next, expected = c.model(state)
		ok = c.ended == 0 || equal.Values(c.result, expected, nil)
	}
	defer func() {
		if recover() != nil {
			k.panicked = try
		}
	}()
	try()
	return ok, next
}

// operations returns the calls for porcupine. Those that overlap get different clients, so that
// its timeline shows them on different rows.
func (k *checker) operations() (operations []porcupine.Operation) {
	var busyUntil []int64
	for _, c := range k.calls {
		op := porcupine.Operation{Input: c, Call: c.began, Return: c.returned(), Metadata: c.caller}
		for op.ClientId < len(busyUntil) && busyUntil[op.ClientId] > c.began {
			op.ClientId++
		}
		if op.ClientId == len(busyUntil) {
			busyUntil = append(busyUntil, 0)
		}
		busyUntil[op.ClientId] = op.Return
		operations = append(operations, op)
	}
	return operations
}

// returned is the time at which c returned. For a call that has not, it is later than any other.
func (c *call) returned() int64 {
	if c.ended == 0 {
		return math.MaxInt32 + c.began
	}
	return c.ended
}
