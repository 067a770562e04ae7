package hegel

import (
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/report"
)

// A clock holds the times that matter to a run. A zero one never comes.
type clock struct {
	start    time.Time
	deadline time.Time // go test -timeout ends the binary
	windDown time.Time // shrinking must stop, to leave time for the report
	alarm    time.Time // a case that is still running is worth printing
	virtual  bool      // the run is inside the user's synctest bubble
}

var processStart = time.Now()

func (r *run) startClock() {
	c := &r.clock
	c.start = time.Now()
	// Only a bubble's time has no monotonic reading.
	if c.virtual = c.start == c.start.Round(0); c.virtual { //nolint:staticcheck // Equal would ignore that reading
		return
	}
	c.deadline = r.deadline()
	left := c.deadline.Sub(c.start)
	if left <= 0 {
		c.deadline = time.Time{}
		return
	}
	c.alarm = c.deadline.Add(-min(left/8, 5*time.Second))
	if windDown := c.deadline.Add(-min(left/4, 30*time.Second)); c.windDown.IsZero() || windDown.Before(c.windDown) {
		c.windDown = windDown
	}
}

// patience is how long to wait for an engine that is slow to shrink, or to stop shrinking.
func (c *clock) patience() time.Duration {
	const longest = 4 * time.Second
	if c.alarm.IsZero() {
		return longest
	}
	return min(longest, max(time.Until(c.alarm), alarmEvery))
}

func (r *run) deadline() (deadline time.Time) {
	if t, ok := r.tb.(interface{ Deadline() (time.Time, bool) }); ok {
		deadline, _ = t.Deadline()
	} else if timeout, _ := testFlag("timeout").(time.Duration); timeout > 0 && r.tb != nil && testFlag("bench") == "" {
		deadline = processStart.Add(timeout)
	}
	return deadline
}

// testFlag returns the value of one of go test's flags, or nil outside a test.
func testFlag(name string) any {
	if f := flag.Lookup("test." + name); f != nil {
		if getter, ok := f.Value.(flag.Getter); ok {
			return getter.Get()
		}
	}
	return nil
}

const (
	firstProgress   = 5 * time.Second // the gaps then double
	longestProgress = 5 * time.Minute
	alarmEvery      = 50 * time.Millisecond
)

// watch runs work, and prints any case that is about to run into go test's timeout.
func (r *run) watch(work func()) {
	r.healthy = r.tb != nil && !r.tb.Failed()
	r.startClock()
	defer r.end()
	if !r.clock.alarm.IsZero() {
		alarm := time.AfterFunc(time.Until(r.clock.alarm), func() {
			for r.printBlocked() {
				time.Sleep(alarmEvery)
			}
		})
		defer alarm.Stop()
	}
	work()
}

// logProgress says how a long run is getting on, at growing intervals.
func (r *run) logProgress(elapsed time.Duration) {
	last := time.Duration(r.lastProgress.Load())
	if elapsed < last+min(max(last, firstProgress), longestProgress) || r.clock.virtual ||
		r.settings.verbosity == ffi.VerbosityQuiet || !r.lastProgress.CompareAndSwap(int64(last), int64(elapsed)) {
		return
	}
	if elapsed = elapsed.Round(time.Second); r.shrinks.Load() > 0 {
		r.say(fmt.Sprintf("%v: found a failure; shrinking it, %d tries so far", elapsed, r.shrinks.Load()))
	} else {
		r.say(fmt.Sprintf("%v: %s so far", elapsed, plural(int(r.casesSoFar()), "case")))
	}
}

// printBlocked prints each case that is where it was at the last call. It reports whether
// the run is still on.
func (r *run) printBlocked() bool {
	r.mu.Lock()
	crew, over := slices.Clone(r.crew), r.over
	r.mu.Unlock()
	for _, w := range crew {
		x := w.current.Load()
		if x == nil || x != w.lastSeen || x == w.lastPrinted {
			w.lastSeen = x
			continue
		}
		entries, open := x.Entries()
		if w.lastPrinted = x; !open {
			continue
		}
		text := "go test -timeout is about to end the binary, and this case has not returned:"
		if story := report.Story(entries, r.host.Package); story != "" {
			text += "\n" + story
		}
		if first := w.firstFailure.Load(); first != nil {
			text += "\nIt came up while shrinking this failure:\n" + report.Story(first.Entries, r.host.Package)
		}
		r.printNow(text + "\nUse hegel.CaseTimeout to have a blocked case shrunk and reported.")
	}
	return !over
}
