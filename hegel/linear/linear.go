// Package linear checks that concurrent calls behave as if each happened at one instant.
//
// A history of calls is linearizable if they can be put in one order such that a simple,
// sequential model gives the same results, and no call comes before one that had returned when it
// began. That is what most users of a concurrent map, queue or store take for granted.
//
// Make a [History] with [New], and make each call through [Do], from any goroutine. The history is
// checked when the case ends, with the porcupine library. This works under go test, but go tool
// interleave finds far more of the schedules in which a bug shows.
package linear

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/race"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// A History is the calls of one case on one object. S is the state of the object's model.
type History[S any] struct{ log *log }

// A log is a History without its type, which porcupine does not know either.
type log struct {
	c       *draw.Case
	site    *stack.Frame
	initial any

	// The race detector does not see these, since they would order the user's goroutines and so
	// hide their races.
	clock   atomic.Int64
	latest  atomic.Pointer[link]
	checked atomic.Bool
}

// A link is one entry of a log. Its call is published by itself, so that the race detector sees it
// happen before the check, and before nothing else.
type link struct{ call atomic.Pointer[call] }

// A call is immutable. One that returns is replaced by a copy that has its result.
type call struct {
	earlier       *link
	label, caller string
	// began and ended are readings of the log's clock. ended is 0 until the call returns.
	began, ended int64
	result       any
	model        func(state any) (next, result any)
}

// New returns an empty history whose model starts in the state initial. The history is checked
// when the case ends, after the goroutines of [hegel.T.Go] have returned. If it is not
// linearizable, the case fails at the line that called New.
//
// The time of a check can grow exponentially with the number of calls that overlap. A check that
// takes more than five seconds is given up, and its case neither passes nor fails. If that
// happens to most cases, the test fails.
func New[S any](t *hegel.T, initial S) *History[S] {
	s := draw.Of(t)
	l := &log{c: s.Case(), site: stack.Line(), initial: initial}
	t.Cleanup(func() { l.check(s) })
	return &History[S]{l}
}

// Do runs call, records it in h under label, and returns its result. t is the caller's own.
//
// model says what the call would do if nothing else ran at the same time: given a state, it returns
// the next state and the expected result. It is called many times during the check, so it must
// depend only on its argument, and must not change that. Copy a map or a slice before changing it.
//
// Results are compared as by [hegel.Equal], and states by [reflect.DeepEqual]. To check several
// results, return them in a struct. Do not change a result later, since h keeps it until the check.
// A call that has not returned by then may or may not have taken effect.
func Do[S, V any](t *hegel.T, h *History[S], label string, call func() V, model func(S) (S, V)) V {
	if h == nil || h.log == nil || call == nil || model == nil {
		draw.Of(t).Misusef("linear.Do needs a history from linear.New, a call and a model, but one of them is nil")
	}
	entry := h.log.begin(draw.Of(t), label, func(state any) (next, result any) {
		typed, _ := state.(S) // A nil interface is the zero S.
		return model(typed)
	})
	result := call()
	h.log.end(entry, result)
	return result
}

func (l *log) begin(s *draw.Stream, label string, model func(any) (next, result any)) *link {
	if s.Case() != l.c {
		s.Misusef("this history belongs to another case: call linear.New inside the property, once for each case")
	}
	// Without this point, a call would begin as soon as the goroutine's last one had ended, and
	// would overlap calls that could have come wholly before it.
	schedule.Point("before linear.Do")
	entry := new(link)
	race.Disable()
	began, earlier, late := l.clock.Add(1), l.latest.Swap(entry), l.checked.Load()
	race.Enable()
	entry.call.Store(&call{earlier: earlier, label: label, caller: s.Title(), began: began, model: model})
	if late {
		s.Misusef("linear.Do was called after its history had been checked: " +
			"start goroutines with t.Go so that the case waits for them, and call linear.New before a t.Cleanup that uses it")
	}
	return entry
}

func (l *log) end(entry *link, result any) {
	race.Disable()
	ended := l.clock.Add(1)
	race.Enable()
	finished := *entry.call.Load()
	finished.ended, finished.result = ended, result
	entry.call.Store(&finished)
}

// close returns the calls, and refuses any more.
func (l *log) close() (calls []*call) {
	race.Disable()
	l.checked.Store(true)
	entry := l.latest.Load()
	race.Enable()
	for entry != nil {
		c := entry.call.Load()
		if c == nil {
			runtime.Gosched() // Its goroutine is between two lines of begin.
			continue
		}
		calls, entry = append(calls, c), c.earlier
	}
	slices.SortFunc(calls, func(a, b *call) int { return cmp.Compare(a.began, b.began) })
	return calls
}
