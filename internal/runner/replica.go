package runner

import (
	"maps"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// A replica is the parent's copy of a case that is running in a child, built from its events.
type replica struct {
	// example is the place of the Example that the case is, or nil.
	example  *stack.Frame
	plan     schedule.Plan
	records  map[int]*replicaRecord
	journals map[int]*replicaJournal
}

type replicaRecord struct {
	choice.Record
	open []int // indexes into Spans
}

type replicaJournal struct {
	title   string
	entries []journal.Entry
	indexes []int // of the entries in the child, which has some that it does not send
}

func newReplica() *replica {
	return &replica{records: map[int]*replicaRecord{0: {}}, journals: map[int]*replicaJournal{}}
}

func (c *replica) apply(e event) {
	r := c.records[e.Stream]
	switch {
	case e.Kind == began:
		*c = *newReplica()
		c.example, c.plan.Seed = e.Site.frame(), e.Seed
	case e.Kind == entered:
		c.enter(e)
	case e.Kind == switched:
		c.plan.Switches = append(c.plan.Switches, *e.Switch)
	case r == nil: // The event is from a goroutine that an earlier case left behind.
	case e.Kind == chose:
		r.Choices = append(r.Choices, e.Choice.choice())
	case e.Kind == opened:
		r.open = append(r.open, len(r.Spans))
		r.Spans = append(r.Spans, choice.Span{Label: e.Label, Start: int32(len(r.Choices)), Depth: int32(len(r.open))})
	case e.Kind == closed && len(r.open) > 0:
		r.closeSpan(e.Discarded)
	case e.Kind == forked:
		c.records[e.Index] = new(replicaRecord)
		r.Choices = append(r.Choices, choice.Choice{Kind: choice.Fork, Bits: uint64(len(r.Forks))})
		r.Forks = append(r.Forks, &c.records[e.Index].Record)
	}
}

func (r *replicaRecord) closeSpan(discarded bool) {
	span := &r.Spans[r.open[len(r.open)-1]]
	span.End, span.Discarded, r.open = int32(len(r.Choices)), discarded, r.open[:len(r.open)-1]
}

func (c *replica) enter(e event) {
	if c.journals[e.Stream] == nil {
		c.journals[e.Stream] = &replicaJournal{title: e.Title}
	}
	j := c.journals[e.Stream]
	kept, _ := slices.BinarySearch(j.indexes, e.Index)
	j.entries, j.indexes = j.entries[:kept], j.indexes[:kept]
	if w := e.Entry; w != nil {
		entry := journal.Entry{Kind: w.Kind, Depth: w.Depth, Text: w.Text, Site: w.Site.frame(), Shown: &journal.Shown{Source: gosrc.Verbatim(w.Value)}}
		j.entries, j.indexes = append(j.entries, entry), append(j.indexes, e.Index)
	}
}

// result returns the case as far as it got. Its outcome is left to the caller.
func (c *replica) result(layout choice.Layout, interleaved bool) *draw.Result {
	for _, r := range c.records {
		for len(r.open) > 0 {
			r.closeSpan(false)
		}
	}
	result := &draw.Result{Layout: layout, Cause: draw.Cause{Open: true}}
	result.Record = c.records[0].Record
	for _, stream := range slices.Sorted(maps.Keys(c.journals)) {
		result.Entries = journal.AppendSection(result.Entries, c.journals[stream].title, c.journals[stream].entries, 0)
	}
	if interleaved {
		// Only the switches are known, so the counts are guesses.
		switches := len(c.plan.Switches)
		result.Schedule = &schedule.Trace{Plan: c.plan, Preemptions: switches, Goroutines: 1 + switches, Steps: 10 * switches}
	}
	return result
}
