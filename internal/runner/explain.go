package runner

import (
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
	"github.com/purehegel/purehegel/internal/search"
	"github.com/purehegel/purehegel/internal/shrink"
)

// explain finds the draws of the best case that never change its failure. It runs the property at
// most a quarter as often as shrinking did, or 100 times.
func explain(c *refiner) []shrink.Free {
	r := c.x.r
	// Each variation of a timeout would take that long.
	if c.f.Shrinking != report.Smallest || c.f.flaky || c.best.Origin == timeoutOrigin || c.mustStop() {
		return nil
	}
	best, end := c.best, c.executions+max(100, c.executions/4)
	plain, captured := c.setup, withPlan(c.x.capturing(best.Layout), c.setup.Plan)
	captured.Known = best.Origin
	random := search.New(0, literalsOf(r), false).NewWorker(0)
	return shrink.Explain(&best.Record, best.Entries, func(candidate *choice.Record, nth int, capture bool) *shrink.Variation {
		if c.executions >= end || c.mustStop() {
			return nil
		}
		setup := plain
		if capture {
			setup = captured
		}
		result, _ := c.run(choice.NewReplay(candidate, random.Filler(nth)), setup)
		return &shrink.Variation{Fails: result.Outcome == draw.Failed && result.Origin == best.Origin, Record: &result.Record, Entries: result.Entries}
	})
}

// markFree writes the result of explain into the entries of the same case, captured.
func markFree(entries []journal.Entry, free []shrink.Free) {
	for _, part := range free {
		for i := range entries {
			if e := &entries[i]; e.Kind == journal.Draw && e.Span == part.Span && e.Shown != nil {
				shown := *e.Shown
				shown.Any, shown.AnyFields = part.Fields == nil, part.Fields
				e.Shown = &shown
			}
		}
	}
}
