package hegel

import (
	"time"
)

// A shrink is how a batch is getting on since its first failure. Times count from the run's start.
type shrink struct {
	captured  bool          // whether the last execution was
	cutShort  bool          // whether time ran out
	giveUp    time.Duration // when to stop waiting for the engine to end it after that
	abandoned bool          // whether the engine was left before it gave its best case

	lastPaced          time.Duration
	paced              int
	pacedTime, slowest time.Duration
	quick              bool // whether an execution takes less time than a few unwindings
}

// pace times the executions after a failure, and ends the shrink if time is short.
func (w *worker) pace(b *batch, now time.Duration) {
	c := &w.r.clock
	if b.lastPaced > 0 {
		b.slowest = max(b.slowest, now-b.lastPaced)
		b.paced++
		b.pacedTime += now - b.lastPaced
		b.quick = b.pacedTime < time.Duration(b.paced)*40*time.Microsecond && !c.virtual && !w.r.synctest
	}
	b.lastPaced = now
	// This candidate and the final replay may each be as slow as any so far.
	if !b.cutShort && (w.r.cancelled() || !c.windDown.IsZero() && now+2*b.slowest > c.windDown.Sub(c.start)) {
		b.cutShort, b.giveUp = true, now+c.patience()
	}
}

// Only a shrink with executions this slow can have a value big enough to hold up the engine.
const heavy = time.Millisecond

// draining reports whether the shrinker's candidates are to go unrun.
func (b *batch) draining() bool { return b.cutShort || b.race != nil && len(b.findings) == 1 }
