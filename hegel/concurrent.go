package hegel

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stats"
)

// A lane is one worker of a concurrent machine. Between the start and the end of a round
// it shares nothing with the others, lest a lock of ours hide a race between their rules.
// Nor does it stop when another fails or ends the machine: its draws would then depend on the
// schedule, and the case could be neither shrunk nor replayed.
type lane struct {
	index  int
	s      *draw.Stream
	counts []stats.Rule
	busy   atomic.Bool
	own    machine // what EndSteps ends, when a rule of this lane calls it

	// The rule to run next, and where its span began.
	rule int
	mark draw.Mark
}

func (m *machine) runConcurrently(counts []stats.Rule) {
	lanes := make([]*lane, m.workers)
	for i := range lanes {
		lanes[i] = &lane{index: i, s: m.s.Fork("worker", i+1), counts: make([]stats.Rule, len(counts))}
	}
	for shown := 1; !m.over(); {
		m.s.Open(stepLabel)
		if !m.schedule.NextRound() {
			m.s.Close(false)
			break
		}
		whole := true
		if m.s.Under(journal.Section, "round "+strconv.Itoa(shown), func() { whole = m.runRound(lanes) }) {
			shown++
		}
		if !whole {
			m.t.FailNow() // the case has its outcome; what follows Steps must not run in the wreckage
		}
		m.check(false)
		m.s.Close(false)
	}
	for _, l := range lanes {
		for i, c := range l.counts {
			counts[i].Ran += c.Ran
			counts[i].Rejected += c.Rejected
		}
	}
}

// next finds the lane's next rule, if its round has one.
func (m *machine) next(l *lane) (ok bool) {
	l.mark = l.s.Begin(stepLabel)
	if l.rule, ok = m.schedule.NextRule(l.s, l.index); !ok {
		l.s.Close(false)
	}
	return ok
}

// runRound reports whether every lane came back, and none was stopped.
func (m *machine) runRound(lanes []*lane) bool {
	var active []*lane
	for _, l := range lanes {
		if m.next(l) {
			active = append(active, l)
		}
	}
	var group sync.WaitGroup
	var gate startingGate
	gate.missing.Store(int32(min(len(active), runtime.GOMAXPROCS(0))))
	for _, l := range active {
		l.busy.Store(true)
		m.t.x.spawn(&group, l.s, func(t *T) {
			defer l.busy.Store(false)
			t.machine.Store(&l.own)
			gate.wait()
			for more := true; more; more = !l.own.ended.Load() && m.next(l) {
				if m.step(t, l.rule, l.counts) {
					l.s.Close(false)
				} else {
					m.schedule.Rejected(l.s, l.index)
					l.s.Abandon(l.mark)
				}
			}
		})
	}
	whole := m.t.x.join(&group)
	if !whole && m.t.x.Outcome() == draw.Passed {
		group.Wait() // the context was cancelled, as it is in a cleanup, but nothing went wrong
		whole = true
	}
	for _, l := range active {
		if !l.busy.Load() { // a straggler still needs its entries, which the report lists last
			m.s.Absorb(l.s)
		}
		if l.own.ended.Load() {
			m.ended.Store(true)
		}
		whole = whole && l.s.Running()
	}
	return whole
}

// A startingGate holds goroutines until enough of them are running at once. Waking a core
// takes longer than a few short rules do, so they would otherwise seldom overlap.
type startingGate struct{ missing atomic.Int32 }

func (g *startingGate) wait() {
	const spins = 100_000 // some tens of microseconds, in case the cores are busy
	g.missing.Add(-1)
	for i := 0; i < spins/spinCost && g.missing.Load() > 0; i++ {
	}
}
