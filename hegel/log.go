package hegel

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

// say writes text to the test's log or the user's writer, from any goroutine.
func (r *run) say(text string) {
	switch r.tb.(type) {
	case nil:
		if r.output != nil {
			printing.Lock()
			defer printing.Unlock()
			fmt.Fprintln(r.output, text)
		}
	case *testing.T, *testing.B, *testing.F:
		// Log would give a line of ours as the place.
		fmt.Fprintf(r.tb.Output(), "%s: %s\n", r.site, indented(text))
	default:
		r.tb.Log(text)
	}
}

// printing guards writers that the user gave.
var printing sync.Mutex

// announce is say for text that must be seen though the test passes.
func (r *run) announce(text string) {
	if r.tb == nil || verbose() {
		r.say(text)
	} else {
		fmt.Printf("%s: %s: %s\n", r.tb.Name(), r.site, indented(text))
	}
}

// printNow bypasses the test's log, which would be lost with the binary.
func (r *run) printNow(text string) {
	fmt.Fprintf(os.Stderr, "%s: %s: %s\n", r.tb.Name(), r.site, indented(text))
}

func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

// verbose is testing.Verbose without its panic outside a test.
func verbose() bool {
	v := testFlag("v")
	return v != nil && v != false
}
