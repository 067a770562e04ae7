package hegel

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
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
	c.deadline, c.virtual = r.deadline()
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

func (r *run) deadline() (deadline time.Time, virtual bool) {
	if t, ok := r.tb.(interface{ Deadline() (time.Time, bool) }); ok {
		defer func() { virtual = recover() != nil }() // as it does in a bubble
		deadline, _ = t.Deadline()
	} else if timeout, _ := testFlag("timeout").(time.Duration); timeout > 0 && r.tb != nil && testFlag("bench") == "" {
		deadline = processStart.Add(timeout)
	}
	return deadline, false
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

// verbose is testing.Verbose without its panic outside a test.
func verbose() bool {
	v := testFlag("v")
	return v != nil && v != false
}

const (
	firstProgress   = 5 * time.Second // the gaps then double
	longestProgress = 5 * time.Minute
	alarmEvery      = 50 * time.Millisecond
)

// supervise runs work on another goroutine, so that this one can print whatever a case does.
func (r *run) supervise(work func()) {
	if r.tb != nil {
		r.tb.Helper()
		r.healthy = !r.tb.Failed()
	}
	r.startClock()
	r.lines = make(chan string, 64)
	go func() {
		defer close(r.lines)
		work()
	}()
	defer r.end()

	var progress, alarm <-chan time.Time
	gap := firstProgress
	if !r.clock.virtual && (r.tb != nil || r.output != nil) {
		progress = time.After(gap)
	}
	// Only a run that has a deadline in sight pays for a second timer.
	watch := func() {
		if left := time.Until(r.clock.alarm); !r.clock.alarm.IsZero() && alarm == nil && left <= gap {
			alarm = time.After(left)
		}
	}
	for watch(); ; {
		select {
		case line, open := <-r.lines:
			if !open {
				return
			}
			r.print(line, false)
		case <-progress:
			if text := r.progress(); text != "" {
				r.print(text, false)
			}
			gap = min(2*gap, longestProgress)
			progress = time.After(gap)
			watch()
		case <-alarm:
			r.printBlocked()
			alarm = time.After(alarmEvery)
		}
	}
}

// say has the supervisor print text.
func (r *run) say(text string) { r.lines <- text }

// announce is say for text that must be seen though the test passes.
func (r *run) announce(text string) {
	if r.tb == nil || verbose() {
		r.say(text)
	} else {
		fmt.Printf("%s: %s: %s\n", r.tb.Name(), r.site, indented(text))
	}
}

func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

func (r *run) progress() string {
	searched, shrinks := int(r.searched.Load()), r.shrinks.Load()
	elapsed := time.Since(r.clock.start).Round(time.Second)
	switch {
	case searched == 0 || r.settings.verbosity == ffi.VerbosityQuiet: // in that order: the settings may not be ready
		return ""
	case shrinks > 0:
		return fmt.Sprintf("%v: found a failure; shrinking it, %d tries so far", elapsed, shrinks)
	default:
		return fmt.Sprintf("%v: %s so far", elapsed, plural(searched, "case"))
	}
}

// printBlocked prints each case that is where it was at the last call. The test's log would
// be lost with the binary, so this goes straight to standard error.
func (r *run) printBlocked() {
	r.mu.Lock()
	crew := slices.Clone(r.crew)
	r.mu.Unlock()
	for _, w := range crew {
		x := w.current.Load()
		if x == nil || x != w.lastSeen || x == w.lastPrinted {
			w.lastSeen = x
			continue
		}
		w.lastPrinted = x
		text := "go test -timeout is about to end the binary, and this case has not returned:"
		if story := report.Story(x.Entries(), r.host.Package); story != "" {
			text += "\n" + story
		}
		if first := w.firstFailure.Load(); first != nil {
			text += "\nIt came up while shrinking this failure:\n" + report.Story(first.Entries, r.host.Package)
		}
		text += "\nUse hegel.CaseTimeout to have a blocked case shrunk and reported."
		fmt.Fprintf(os.Stderr, "%s: %s: %s\n", r.tb.Name(), r.site, indented(text))
	}
}
