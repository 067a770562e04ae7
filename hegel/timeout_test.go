package hegel_test

import (
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel"
)

var shortTimeout = hegel.CaseTimeout(150 * time.Millisecond)

// spinner returns a function that uses a processor until the test ends, and a count of its calls.
func spinner(t *testing.T) (spin func(), calls *atomic.Int32) {
	var ended atomic.Bool
	calls = new(atomic.Int32)
	t.Cleanup(func() { ended.Store(true) })
	return func() {
		calls.Add(1)
		for !ended.Load() {
		}
	}, calls
}

func TestCaseThatSpinsIsReportedAsItWasSeen(t *testing.T) {
	spin, calls := spinner(t)
	var hung atomic.Int64
	f := mustFail(t, func(t *hegel.T) {
		if n := thousand.Draw(t); n > 41 {
			hung.Store(int64(n))
			spin()
		}
	}, shortTimeout, hegel.StopOnFirstFailure(false))
	wantDraws(t, f, int(hung.Load()))
	wantText(t, f, "is still running and would slow down", "n := ", "still running after", "timeout_test.go")
	hegel.Equal(t, calls.Load(), 1)
}

func TestShrinkingStopsAtACandidateThatSpins(t *testing.T) {
	spin, calls := spinner(t)
	var found atomic.Bool
	err := seeded(func(t *hegel.T) {
		if n := thousand.Draw(t); n > 500 {
			found.Store(true)
			t.Fatal("large")
		} else if found.Load() {
			spin()
		}
	}, shortTimeout)
	wantText(t, err, "bug 1 of 2", "large", "bug 2 of 2", "still running after")
	hegel.Equal(t, calls.Load(), 1)
}

func TestCaseThatHangsWithALockIsNotShrunkToOneThatWaitsForIt(t *testing.T) {
	var shared sync.Mutex
	var hung atomic.Int64
	ended := t.Context().Done()
	line := thisLine() + 7
	f := mustFail(t, func(t *hegel.T) {
		n := thousand.Draw(t)
		shared.Lock()
		defer shared.Unlock()
		if n > 41 {
			hung.Store(int64(n))
			<-ended
		}
	}, shortTimeout)
	wantDraws(t, f, int(hung.Load()))
	wantText(t, f, "may be waiting for", "n := ")
	hegel.Equal(t, f.Line, line)
	hegel.Equal(t, f.Caveat, "")
}

func TestStuckCaseShowsItsFramesInLibraries(t *testing.T) {
	f := mustFail(t, func(t *hegel.T) {
		r, w := io.Pipe()
		t.Cleanup(func() { check(t, w.Close()) })
		_, err := io.ReadAll(r)
		check(t, err)
	}, shortTimeout, hegel.Example())
	wantText(t, f.Message, "timeout_test.go", "select", "io.(*pipe).read", "io.ReadAll")
}
