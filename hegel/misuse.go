package hegel

import (
	"fmt"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/stack"
)

// checkMisuse also notices a property that reported to the outer test.
func (r *run) checkMisuse(result *draw.Result) {
	// The race detector fails every running test, and is no mistake of this kind.
	outerFailed := r.healthy && raceErrors() == 0 && r.tb.Failed()
	exited := result.Outcome == draw.Misused && result.Message == draw.Exited
	site, message := result.Site, result.Message
	switch {
	case exited && r.tb != nil && r.tb.Skipped():
		r.outerSkipped.Store(true)
		r.stopping.Store(true)
		return
	case exited && r.tb != nil && r.tb.Failed():
		message = "the property called Fatal or FailNow on the outer test."
	case exited:
		message = "the property's goroutine exited, by runtime.Goexit or through another test."
	case outerFailed && result.Outcome != draw.Misused:
		site, message = r.site, "the outer test was failed while the property ran."
		result.Outcome = draw.Misused
	case result.Outcome == draw.Misused:
		r.fail(usageError(site, message))
		return
	default:
		return
	}
	message += " Report to the *hegel.T that the property is given, so that the case can be shrunk. It drew:\n"
	r.fail(usageError(site, message+report.Story(result.Entries, r.host.Package)))
}

// late fails the property for something that happened after its case had passed.
func (r *run) late(at stack.Spot, what string) {
	err := usageError(at.Line, what)
	r.mu.Lock()
	over := r.over
	if !over {
		r.failLocked(err)
	}
	r.mu.Unlock()
	switch {
	case !over:
	case r.tb != nil:
		// If the test is over too, package testing fails the binary and panics.
		defer func() {
			if recover() != nil {
				r.printNow(err.Error())
			}
		}()
		r.tb.Fail()
		fmt.Fprintln(r.tb.Output(), err)
		if at.Primary {
			r.tb.FailNow()
		}
	case at.Primary:
		panic(err)
	}
}

// A UsageError is a wrong call of this library, such as Range(5, 1). It is not shrunk or saved.
type UsageError struct {
	// Message has the cause and the cure, and File and Line are the call's place.
	Message string
	File    string
	Line    int
}

func usageError(site *stack.Frame, message string) *UsageError {
	return &UsageError{message, site.File, site.Line}
}

// Error returns the place and the message.
func (e *UsageError) Error() string {
	return fmt.Sprintf("usage error at %s: %s", &stack.Frame{File: e.File, Line: e.Line}, e.Message)
}
