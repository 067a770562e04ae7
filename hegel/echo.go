package hegel

import (
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
)

// A span is a range of executions, which excludes its start.
type span struct{ after, through int }

var echoAll = span{0, math.MaxInt}

func (s span) has(n int) bool { return s.after < n && n <= s.through }

func (x *execution) startEcho(suspect bool, number int) {
	r := x.r
	var out io.Writer = os.Stderr
	if r.output != nil {
		out = r.output
	} else if r.tb == nil && !r.echo {
		return
	}
	heading := fmt.Sprint("case ", number)
	if number == 0 {
		heading = "explicit case"
	}
	if suspect {
		heading += ", shown because the last run died near here"
	}
	name := r.key
	if r.tb != nil {
		name = r.tb.Name()
	}
	teller := report.NewTeller(r.host.Package)
	x.Capture = true
	x.Echo = func(e journal.Entry) {
		printing.Lock()
		defer printing.Unlock()
		fmt.Fprintln(out, "    "+indented(teller.Tell(e)))
	}
	printing.Lock()
	defer printing.Unlock()
	fmt.Fprintf(out, "%s: %s:\n", name, heading)
}

// settle gives a goroutine that is about to kill the process a moment to do so, while its
// case is the last that was echoed.
func settle(goroutines int) {
	for range 20 {
		if runtime.NumGoroutine() <= goroutines {
			return
		}
		time.Sleep(time.Millisecond)
	}
}
