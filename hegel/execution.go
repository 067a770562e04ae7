package hegel

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
)

// An execution is one run of the property on one case. It is never reused, so a goroutine
// that outlives it cannot reach another.
type execution struct {
	draw.Case
	r     *run
	t     T
	raced bool
	skip  atomic.Pointer[string]

	goroutine   atomic.Pointer[string] // the number of the property's, if it is isolated and captured
	goroutines  sync.WaitGroup
	spawned     atomic.Bool
	artifactDir atomic.Pointer[string]

	mu        sync.Mutex // guards the rest
	cleanups  []func()
	cleaned   bool
	ctx       atomic.Pointer[context.Context]
	cancel    context.CancelFunc
	cancelled bool
}

// newExecution returns an execution that has no source of draws yet.
func (w *worker) newExecution(setup draw.Setup, suspect bool, number int) *execution {
	x := &execution{r: w.r}
	x.Setup = setup
	x.t.init(x, &x.Root)
	if w.r.echo || suspect {
		x.startEcho(suspect, number)
	}
	return x
}

func (t *T) init(x *execution, s *draw.Stream) { t.outer, t.handle, t.x = x.r.tb, s.Handle(), x }

// execute runs x and closes it. A misuse goes into the verdict here, since the goroutine
// may be exiting.
func (w *worker) execute(x *execution, result *draw.Result) {
	r := w.r
	races := raceErrors()
	if x.Echo != nil {
		defer settle(runtime.NumGoroutine())
	}
	w.current.Store(x)
	defer func() {
		x.Close(result)
		x.raced = raceErrors() > races
		r.checkMisuse(result)
	}()
	if r.caseTimeout > 0 || r.synctest {
		x.runIsolated()
	} else {
		x.runHere()
	}
}

// runHere runs the property, its goroutines and its cleanups.
func (x *execution) runHere() {
	defer x.cleanUp()
	x.Root.Guard(func() { x.r.property(&x.t) })
	if x.spawned.Load() {
		if !x.Root.Running() {
			x.cancelContext()
		}
		x.join(&x.goroutines)
	}
}

func (x *execution) skippedAtOnce(result *draw.Result) bool {
	// An explicit example has draws but no choices.
	return result.Outcome == draw.Rejected && result.Choices == 0 && result.Message == skipReason &&
		!slices.ContainsFunc(result.Entries, func(e journal.Entry) bool { return e.Kind == journal.Draw })
}
