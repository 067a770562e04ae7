package runner

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/observe"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/source"
	"github.com/purehegel/purehegel/internal/stack"
)

// A logger writes what a run has to say, from any goroutine.
type logger struct {
	tb     testing.TB // nil under [Run]
	output io.Writer  // the user's, or nil
	site   *stack.Frame
}

// printing guards the writers that users give.
var printing sync.Mutex

// say writes text to the test's log or, without a test, to the user's writer.
func (l logger) say(text string) {
	switch l.tb.(type) {
	case nil:
		if l.output != nil {
			printLine(l.output, text)
		}
	case *testing.T, *testing.B, *testing.F:
		// Log would give a line of ours as the place.
		fmt.Fprintf(l.tb.Output(), "%s: %s\n", l.site, indented(text))
	default:
		l.tb.Log(text)
	}
}

// announce is say for text that must be seen although the test passes.
func (l logger) announce(text string) {
	if l.tb == nil || testIsVerbose() {
		l.say(text)
	} else {
		fmt.Printf("%s: %s: %s\n", l.tb.Name(), l.site, indented(text))
	}
}

// printNow bypasses the test's log, which would be lost if the binary died.
func (l logger) printNow(text string) {
	fmt.Fprintf(os.Stderr, "%s: %s: %s\n", l.tb.Name(), l.site, indented(text))
}

func printLine(w io.Writer, text string) {
	printing.Lock()
	defer printing.Unlock()
	fmt.Fprintln(w, text)
}

func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

// withEcho prints the heading of x's next case, and returns a setup that prints its entries as they happen.
func withEcho(x *executor, setup *draw.Setup) *draw.Setup {
	r := x.r
	out := r.Output
	if out == nil {
		if r.tb == nil && !r.settings.Echo {
			return setup // Run writes nothing unless it is asked to.
		}
		out = os.Stderr
	}
	heading := "replayed case"
	switch {
	case setup.Script != nil:
		heading = "explicit case"
	case x.echoNumber > 0:
		heading = fmt.Sprint("case ", x.echoNumber)
	}
	if x.suspect {
		heading += ", shown because the last run died near here"
	}
	printLine(out, r.host.Name+": "+heading+":")

	teller, echoing := report.NewTeller(r.host.Package), *setup
	echoing.Logs, echoing.Capture, echoing.Known = true, true, ""
	echoing.Echo = func(e journal.Entry) {
		printing.Lock()
		defer printing.Unlock()
		if e.Kind == journal.Unlisted {
			teller.Name(e)
			return
		}
		fmt.Fprintln(out, "    "+indented(teller.Tell(e)))
	}
	return &echoing
}

// startObserving opens the log that HEGEL_OBSERVE asks for, and returns the function that closes it.
func startObserving(r *run) (stop func()) {
	dir := r.settings.Observe
	if dir == "" {
		return func() {}
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(source.StartDir, dir)
	}
	log, err := observe.Open(dir, r.key, r.host.Package)
	failToObserve(r, err)
	if err != nil {
		return func() {}
	}
	r.observed = log
	return func() {
		for _, f := range r.verdict.failures {
			if f.Phase <= report.Crash {
				failToObserve(r, log.Add(f.Result, "the failing case of the report", 0))
			}
		}
		failToObserve(r, log.Close())
	}
}

func failToObserve(r *run, err error) {
	if err != nil {
		r.verdict.fail(fmt.Errorf("HEGEL_OBSERVE must name a folder that can be written: %w", err))
	}
}

// awaitGoroutines waits a moment for the number of goroutines to fall to n. One that is about to
// kill the process can then do so while its case is the last that was echoed.
func awaitGoroutines(n int) {
	for i := 0; i < 20 && runtime.NumGoroutine() > n; i++ {
		time.Sleep(time.Millisecond)
	}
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

// testIsVerbose is testing.Verbose without its panic outside a test.
func testIsVerbose() bool {
	v := testFlag("v")
	return v != nil && v != false
}
