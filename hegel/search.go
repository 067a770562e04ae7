package hegel

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/stats"
)

const (
	// The engine remembers the cases of a run, so a long search is many batches.
	maxBatch = 5000
	// A timed search starts with batches this small and doubles them, since the engine
	// turns to targets only partway through a batch.
	firstTimedBatch = 100
)

func (r *run) searchBatch(seed uint64, cases int) *batch {
	s := &r.settings
	return &batch{source: generated, seed: seed, cases: cases, database: s.database, phases: s.phases &^ ffi.PhaseReuse}
}

// search generates cases, on as many workers as were asked for.
func (r *run) search(first *worker) {
	if r.settings.phases&ffi.PhaseGenerate == 0 {
		return
	}
	left := r.settings.cases - r.tally.Valid // after a crash, some have run
	var until time.Duration
	if r.duration > 0 {
		if r.clock.virtual {
			r.fail(usageError(r.site, "a search cannot be timed inside a synctest bubble, where no real time passes: "+
				"call hegel.Test outside it, with the option hegel.Synctest"))
			return
		}
		left, until = math.MaxInt, time.Since(r.clock.start)+min(r.duration, math.MaxInt64/2)
		if deadline := r.clock.deadline; !deadline.IsZero() && r.duration > time.Until(deadline) {
			r.fail(usageError(r.site, fmt.Sprintf("the search is to last %v, but go test -timeout ends the binary in %v: "+
				"raise -timeout, or set it to 0", r.duration, time.Until(deadline).Round(time.Second))))
			return
		}
	}
	n := min(max(r.workers, 1), max(left, 1))
	share := func(i int) int { return left/n + min(1, max(0, left%n-i)) }
	func() {
		var others sync.WaitGroup
		defer others.Wait()
		for i := 1; i < n; i++ {
			others.Go(func() {
				w := r.newWorker()
				defer w.free()
				if r.settings.database != "" {
					w.marker = database.NewMarker(r.settings.database, r.key)
				}
				w.search(i, share(i), until)
			})
		}
		first.search(0, share(0), until)
	}()

	// A class that falls short may have been unlucky: go on until that is settled.
	for !r.stopping.Load() && !r.cancelled() && unsettled(r.tally.Shortfalls()) {
		before := r.tally.Valid
		if first.search(0, max(before/2, 20), 0); r.tally.Valid == before {
			break
		}
	}
}

func unsettled(short []stats.Shortfall) bool {
	for _, s := range short {
		if s.Certain {
			return false
		}
	}
	return len(short) > 0
}

// search runs batches until so many cases are done or, if it is not zero, until that long
// after the run's start.
func (w *worker) search(index, cases int, until time.Duration) {
	r, size := w.r, maxBatch
	if until > 0 {
		size = firstTimedBatch
	}
	for cases > 0 && !r.stopping.Load() && !r.cancelled() {
		// The very first batch has the user's own seed.
		const stride = 0x9E3779B97F4A7C15
		b := r.searchBatch(r.settings.seed+stride*uint64(w.batches*maxWorkers+index), min(cases, size))
		b.until, b.healthy = until, w.batches > 0
		w.batches++
		if !w.run(b) {
			return
		}
		// The engine passes a run early once nearly every case is rejected.
		if b.passed == 0 {
			r.fail(r.tooManyRejected())
		}
		cases, size = cases-min(b.passed, b.cases), min(2*size, maxBatch)
	}
}
