package machine

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/race"
	scheduling "github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stats"
)

// A worker runs rules of a concurrent machine.
//
// During a round it shares nothing with the others, because a lock of ours would hide a race
// between their rules from the race detector. It does not stop when another worker fails or
// ends the machine. Its choices would then depend on the schedule, and the case could be
// neither shrunk nor replayed.
type worker[T any] struct {
	m        *Machine[T]
	schedule schedule
	index    int
	s        *draw.Stream
	counts   []stats.Rule
	busy     atomic.Bool
	ended    atomic.Bool

	rule int       // the next to run
	mark draw.Mark // the start of its span
}

func runConcurrently[T any](m *Machine[T], schedule schedule) {
	if !scheduling.Controlled() {
		m.s.Case().Uncontrolled()
	}
	workers := make([]*worker[T], m.Workers)
	for i := range workers {
		workers[i] = &worker[T]{m: m, schedule: schedule, index: i, s: m.s.Fork("worker", i+1), counts: make([]stats.Rule, len(m.Rules))}
	}
	for shown := 1; !m.over(); {
		m.s.Open(stepLabel)
		if !schedule.nextRound() {
			m.s.Close()
			break
		}
		complete := true
		if m.s.Under(journal.Section, "round "+strconv.Itoa(shown), func() { complete = runRound(m, workers) }) {
			shown++
		}
		if !complete {
			// The case has its outcome. The code after Steps must not run on a broken system.
			m.s.Fail(true, func() string { return "" })
		}
		m.check(false)
		m.s.Close()
	}
	for _, w := range workers {
		for i, count := range w.counts {
			m.counts[i].Ran += count.Ran
			m.counts[i].Rejected += count.Rejected
		}
	}
}

// runRound reports whether every worker finished its round without being stopped.
func runRound[T any](m *Machine[T], workers []*worker[T]) bool {
	var active []*worker[T]
	for _, w := range workers {
		if w.next() {
			active = append(active, w)
		}
	}
	var group sync.WaitGroup
	var start barrier
	if !scheduling.Controlled() {
		start.missing.Store(int32(min(len(active), runtime.GOMAXPROCS(0))))
	}
	c := m.s.Case()
	for _, w := range active {
		w.busy.Store(true)
		c.Scope().GoIn(&group, w.s, func() { w.run(&start) })
	}
	complete := c.Scope().Join(&group)
	if !complete && c.Outcome() == draw.Passed {
		group.Wait() // The context was cancelled, as it is in a cleanup, but nothing went wrong.
		complete = true
	}
	for _, w := range active {
		if !w.busy.Load() { // A worker that is stuck keeps its entries, which the report lists last.
			m.s.Absorb(w.s)
		}
		if w.ended.Load() {
			m.Ended.Store(true)
		}
		complete = complete && w.s.Running()
	}
	return complete
}

// next chooses the worker's next rule, and reports whether its round has one.
func (w *worker[T]) next() bool {
	w.s.OpenMarked(stepLabel, &w.mark)
	w.rule = w.schedule.nextRule(w.s, w.index)
	if w.rule < 0 {
		w.s.Close()
	}
	return w.rule >= 0
}

// run runs the worker's rules of one round, the first of which has been chosen.
func (w *worker[T]) run(start *barrier) {
	defer w.busy.Store(false)
	t := w.m.NewT(w.s, &w.ended)
	start.wait()
	for more := true; more; more = !w.ended.Load() && w.next() {
		if w.m.step(w.s, t, w.rule, w.counts) {
			w.s.Close()
		} else {
			w.schedule.rejected(w.s, w.index)
			w.s.Abandon(w.mark)
		}
	}
}

// A barrier holds goroutines until enough of them are running at once. Waking a core takes
// longer than a few short rules do, so they would otherwise seldom overlap.
type barrier struct{ missing atomic.Int32 }

func (b *barrier) wait() {
	spins := 100_000 // This is some tens of microseconds, in case the cores are busy.
	if race.Enabled {
		spins /= 100 // The race detector makes an atomic load about that much slower.
	}
	b.missing.Add(-1)
	for i := 0; i < spins && b.missing.Load() > 0; i++ {
	}
}
