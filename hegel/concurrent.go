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
type lane struct {
	index  int
	s      *draw.Stream
	counts []stats.Rule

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
		joined := true
		if m.s.Under(journal.Section, "round "+strconv.Itoa(shown), func() { joined = m.runRound(lanes) }) {
			shown++
		}
		if !joined {
			return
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

// runRound reports whether every lane came back.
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
		m.t.x.spawn(&group, l.s, func(t *T) {
			t.machine.Store(m)
			gate.wait()
			for more := true; more; more = !m.over() && m.next(l) {
				if m.step(t, l.rule, l.counts) {
					l.s.Close(false)
				} else {
					m.schedule.Rejected(l.s, l.index)
					l.s.Abandon(l.mark)
				}
			}
		})
	}
	joined := m.t.x.join(&group)
	for _, l := range active {
		m.s.Absorb(l.s)
	}
	return joined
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
