package runner

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/settings"
	"github.com/purehegel/purehegel/internal/stack"
)

// A watch keeps a run's time. It logs progress, and prints any case that is about to run into
// go test's timeout.
type watch struct {
	// These are set before the first case. A zero time never comes.
	began    time.Time
	deadline time.Time // go test -timeout ends the binary
	windDown time.Time // shrinking must stop, to leave time for the report
	// virtual is whether the run is inside the user's synctest bubble, where no real time passes.
	virtual bool

	// spinning is whether a case that timed out has left a goroutine running.
	spinning atomic.Bool
	// blocked is the first case that timed out and stayed blocked, or nil. contended is whether
	// a later case has timed out at another line, where it may be waiting for that one.
	blocked   atomic.Pointer[blockedCase]
	contended atomic.Bool
	// deadly is whether a case has killed a child, so that this process should run no more.
	deadly atomic.Bool
	// lockLeft is whether a case has waited for a lock that an earlier one left held.
	lockLeft atomic.Bool
	// uncontrolled is whether the run has said that its goroutines are not controlled.
	uncontrolled atomic.Bool
	// shrinking is the failure that is being shrunk, as it was found.
	shrinking    atomic.Pointer[draw.Result]
	lastProgress atomic.Int64 // a time.Duration since began

	mu    sync.Mutex // guards cases
	cases []*atomic.Pointer[draw.Case]
}

var processStart = time.Now()

// start starts the clock, and returns the function that stops the watch.
func (w *watch) start(r *run) (stop func()) {
	w.began, w.virtual = time.Now(), stack.InBubble()
	deadline := deadlineOf(r, w.virtual)
	left := deadline.Sub(w.began)
	if left <= 0 {
		return func() {}
	}
	w.deadline = deadline
	if windDown := deadline.Add(-min(left/4, 30*time.Second)); w.windDown.IsZero() || windDown.Before(w.windDown) {
		w.windDown = windDown
	}
	var stopped atomic.Bool
	alarm := time.AfterFunc(left-min(left/8, 5*time.Second), func() { w.printStuck(r, &stopped) })
	return func() {
		stopped.Store(true)
		alarm.Stop()
	}
}

func deadlineOf(r *run, virtual bool) (deadline time.Time) {
	if r.tb == nil || virtual {
		return deadline
	}
	if t, ok := r.tb.(interface{ Deadline() (time.Time, bool) }); ok {
		deadline, _ = t.Deadline()
	} else if timeout, _ := testFlag("timeout").(time.Duration); timeout > 0 && testFlag("bench") == "" {
		deadline = processStart.Add(timeout)
	}
	return deadline
}

// disturbed reports whether this process is unfit for more cases. A goroutine that was left behind
// may decide how they end, or they may kill it.
func (w *watch) disturbed() bool { return w.spinning.Load() || w.contended.Load() || w.deadly.Load() }

// timeLeft returns the time since the run began at which work must stop, to leave time for the report.
func (w *watch) timeLeft() time.Duration {
	if w.windDown.IsZero() {
		return forever
	}
	return w.windDown.Sub(w.began)
}

func (w *watch) elapsed() time.Duration { return time.Since(w.began) }

// add has the watch look at whichever case current holds.
func (w *watch) add(current *atomic.Pointer[draw.Case]) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cases = append(w.cases, current)
}

// The gaps between lines of progress start at firstProgress, and double up to longestProgress.
const (
	firstProgress   = 5 * time.Second
	longestProgress = 5 * time.Minute
)

// progressIsDue reports whether to log how the run is getting on. If several goroutines ask, one is told to.
func (w *watch) progressIsDue(elapsed time.Duration, verbosity settings.Verbosity) bool {
	last := time.Duration(w.lastProgress.Load())
	return elapsed >= last+min(max(last, firstProgress), longestProgress) && !w.virtual && verbosity != settings.Quiet &&
		w.lastProgress.CompareAndSwap(int64(last), int64(elapsed))
}

// printStuck prints each case that is seen running twice in a row, until stopped is set.
func (w *watch) printStuck(r *run, stopped *atomic.Bool) {
	const interval = 50 * time.Millisecond
	var before []*draw.Case
	printed := map[*draw.Case]bool{}
	for ; !stopped.Load(); time.Sleep(interval) {
		var now []*draw.Case
		w.mu.Lock()
		for _, current := range w.cases {
			now = append(now, current.Load())
		}
		w.mu.Unlock()
		for _, c := range now {
			if c != nil && !printed[c] && slices.Contains(before, c) {
				printed[c] = true
				w.printCase(r, c)
			}
		}
		before = now
	}
}

func (w *watch) printCase(r *run, c *draw.Case) {
	entries, open := c.Entries()
	if !open {
		return
	}
	text := "go test -timeout is about to end the binary, and this case has not returned:"
	if story := report.Story(entries, r.host.Package); story != "" {
		text += "\n" + story
	}
	if first := w.shrinking.Load(); first != nil {
		text += "\nIt came up while shrinking this failure:\n" + report.Story(first.Entries, r.host.Package)
	}
	r.log.printNow(text + "\nUse hegel.CaseTimeout to have a blocked case shrunk and reported.")
}
