package draw

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/purehegel/purehegel/internal/stack"
)

// A Host is what all the cases of one property share.
type Host struct {
	// TB is the test that holds the property, or nil in a program.
	TB testing.TB
	// Name is the name of the test or, in a program, of the property.
	Name string
	// Package is the import path of the package in which printed values will be pasted.
	Package string
	// Context, if set, gives its values to the context of each case.
	Context context.Context
	// NoEngine says why the run goes without the engine, or is nil.
	NoEngine error
	// Unbounded is whether [choice.MaxChoices] is lifted.
	Unbounded bool
	// Workers is how many cases the user allows to run at once.
	Workers int
	// InBubble is whether every case runs in a synctest bubble.
	InBubble bool
	// Uncontrolled is told that goroutines are about to run rules at the same time, although no
	// scheduler controls the case.
	Uncontrolled func()
	// Late is told of a call on a case that has ended. It may end the calling goroutine.
	Late func(at stack.Spot, what string)

	mu     sync.Mutex // guards attrs
	attrs  map[string]bool
	claim  sync.Once
	serial bool
}

// Attr sets an attribute of the test, unless an earlier case has set the same key.
func (h *Host) Attr(key, value string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.attrs[key] || h.TB == nil {
		return
	}
	if h.attrs == nil {
		h.attrs = map[string]bool{}
	}
	h.attrs[key] = true
	h.TB.Attr(key, value)
}

// ClaimSerial reports whether the test runs alone in its process, and keeps it from becoming parallel.
func (h *Host) ClaimSerial() bool {
	h.claim.Do(func() {
		if h.TB != nil {
			// Package testing tells only by panicking when a parallel test sets a variable.
			defer func() { _ = recover() }()
			const probe = "HEGEL_SERIAL"
			h.TB.Setenv(probe, "")
			_ = os.Unsetenv(probe) // It fails only for a bad name.
		}
		h.serial = true
	})
	return h.serial
}

// inOwnBubble reports whether the caller is in a synctest bubble that the property started
// by itself. What is made in such a bubble must not be touched from outside it.
func (h *Host) inOwnBubble() bool { return !h.InBubble && stack.InBubble() }
