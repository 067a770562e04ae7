package hegel

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

// A run is one call of Test or Run. Its cases run on workers, the first of which is the
// caller's goroutine. A worker drives one engine run, a batch, at a time, and a batch is a
// loop of executions.
type run struct {
	config
	property func(*T)
	tb       testing.TB // nil under Run
	site     *stack.Frame
	key      string  // names the property in the database and in tokens
	asked    *replay // HEGEL_REPLAY, whichever property it is for
	host     draw.Host
	settings settings
	clock    clock

	// healthy is whether tb had not failed when the run began.
	healthy      bool
	claim        sync.Once
	serial       bool // whether a case may change the process's state; set by claim
	stopping     atomic.Bool
	engineKnows  atomic.Bool            // an engine run has ended with a failure
	outerSkipped atomic.Bool            // a case called Skip on the outer test
	finder       atomic.Pointer[worker] // the one whose failure is being shrunk
	lastProgress atomic.Int64           // a time.Duration since the start
	shrinks      atomic.Int64           // executions since the first failure

	mu          sync.Mutex // guards the rest while workers run
	crew        []*worker
	tally       stats.Tally
	checked     int // cases that passed, in any phase
	skips       int // cases that called Skip before drawing
	skipMessage string
	attrs       map[string]bool
	errs        []error
	over        bool
}

func newRun(site *stack.Frame, tb testing.TB, property func(*T), options []Option) *run {
	r := &run{property: property, tb: tb, site: site}
	r.host = draw.Host{Package: r.site.Package(), Late: r.late}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&r.config)
		}
	}
	if _, isT := tb.(*testing.T); r.synctest && !isT {
		r.misuse = draw.Misusef("Synctest needs a *testing.T: use it with hegel.Test in a test, or with hegel.Fuzz")
	}
	if property == nil {
		r.misuse = draw.Misusef("the property is nil")
	}
	return r
}

// fail adds err to the verdict, unless it is nil, and ends the run.
func (r *run) fail(err error) {
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failLocked(err)
	}
}

func (r *run) failLocked(err error) {
	r.stopping.Store(true)
	for _, earlier := range r.errs {
		if earlier.Error() == err.Error() {
			return // workers tend to meet the same trouble
		}
	}
	r.errs = append(r.errs, err)
}

// end says that the verdict is about to be given.
func (r *run) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.over = true
}

func (r *run) failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.errs) > 0
}

// withEngine calls f with a worker, once the engine and the settings are ready.
func (r *run) withEngine(f func(*worker)) {
	if r.misuse != nil {
		r.fail(usageError(r.misuse.Site, r.misuse.Message))
		return
	}
	err := r.readEnvironment()
	if err == nil {
		err = ffi.Load(r.say)
	}
	if err != nil {
		r.fail(err)
		return
	}
	w := r.newWorker()
	defer w.free()
	defer func() { r.fail(w.ctx.SettingsFree(r.settings.handle)) }()
	if err := r.openSettings(w.ctx); err != nil {
		r.fail(err)
		return
	}
	f(w)
	r.fail(w.tellAntithesis())
}

// check runs the phases in order, until one fails.
func (r *run) check() {
	r.withEngine(func(w *worker) {
		if r.replayAsked(w) {
			return
		}
		for _, phase := range []func(*worker){r.recoverCrashes, r.runExplicit, r.reuse, r.search} {
			if !r.stopping.Load() {
				phase(w)
			}
		}
		r.judge()
	})
}

func (r *run) runExplicit(w *worker) {
	if r.settings.phases&ffi.PhaseExplicit == 0 {
		return
	}
	for _, e := range r.examples {
		if !r.stopping.Load() && !r.cancelled() {
			w.runExample(e)
		}
	}
	for _, p := range r.replays {
		if !r.stopping.Load() {
			w.runReplay(p)
		}
	}
}

// reuse has a batch of its own so that the search's is the same whatever is saved, which
// lets its seed alone repeat it.
func (r *run) reuse(w *worker) {
	s := &r.settings
	if s.database != "" && s.phases&ffi.PhaseReuse != 0 {
		w.run(&batch{source: saved, seed: s.seed, cases: s.cases, database: s.database,
			phases: s.phases & (ffi.PhaseReuse | ffi.PhaseShrink), echo: w.suspect})
	}
}

func (r *run) cancelled() bool { return r.ctx != nil && r.ctx.Err() != nil }
