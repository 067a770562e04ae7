package runner

import (
	"time"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
)

// This file has the messages between a run and its child process. Both are the same binary, so
// the format is free to change.

// A request has a child run one case or, if Resume is set, go back to where a process died.
type request struct {
	Record wireRecord
	Layout choice.Layout
	// Limit is not 0 for a candidate of the shrinker. See [choice.NewCandidate].
	Limit int
	Plan  schedule.Plan
	// Live is whether to send each choice and entry as it is made, in case the child dies. That
	// orders the goroutines of the case, and so would hide a data race.
	Live bool
	// Keep is whether to write the keep line if the case times out.
	Keep        bool
	CaseTimeout time.Duration
	// MaxStack, if it is not 0, lowers the limit on the size of a goroutine's stack.
	MaxStack int

	Resume *database.Position
	// Database is a copy of the property's saved failures.
	Database string
}

type eventKind uint8

const (
	ready    eventKind = iota // the child has reached its property
	began                     // a case; Site is set if it is an example
	chose                     // Choice
	opened                    // a span with Label
	closed                    // a span, which was Discarded or not
	forked                    // Stream has made the stream Index
	entered                   // the journal of Stream ends before Index, followed by Entry unless that is nil
	switched                  // the scheduler has made Switch
	ended                     // the request is done, with Result unless it was to resume
)

// An event is something that has happened in a child.
type event struct {
	Kind          eventKind
	Stream, Index int              `json:",omitzero"`
	Label         uint64           `json:",omitzero"`
	Discarded     bool             `json:",omitzero"`
	Title         string           `json:",omitzero"`
	Site          *wireFrame       `json:",omitzero"`
	Choice        *wireChoice      `json:",omitzero"`
	Entry         *wireEntry       `json:",omitzero"`
	Switch        *schedule.Switch `json:",omitzero"`
	Result        *wireResult      `json:",omitzero"`
	// Seed is that of the case's plan.
	Seed uint64 `json:",omitzero"`
}

type wireResult struct {
	Outcome         draw.Outcome
	Site            *wireFrame
	Message, Origin string
	Record          wireRecord
	Schedule        *schedule.Trace
	// Interleaving and Keep are parts of the report.
	Interleaving, Keep string
	// Spent is whether the case has left goroutines behind, so that the child should serve no more.
	Spent bool
}

// A wireEntry is an entry whose value has been written as text.
type wireEntry struct {
	Kind        journal.Kind
	Depth       uint8
	Text, Value string
	Site        *wireFrame
}

type wireFrame struct {
	File, Function string
	Line           int
}

func frameToWire(f *stack.Frame) *wireFrame {
	if f == nil {
		return nil
	}
	return &wireFrame{f.File, f.Function, f.Line}
}

func (f *wireFrame) frame() *stack.Frame {
	if f == nil {
		return nil
	}
	return stack.NewFrame(f.File, f.Line, f.Function)
}

// A wireChoice has its data as bytes, which JSON would otherwise make valid UTF-8.
type wireChoice struct {
	Kind  choice.Kind
	Notes choice.Notes `json:",omitzero"`
	Bits  uint64       `json:",omitzero"`
	Data  []byte       `json:",omitempty"`
}

func choiceToWire(c choice.Choice) wireChoice {
	return wireChoice{c.Kind, c.Notes, c.Bits, []byte(c.Data)}
}

func (c wireChoice) choice() choice.Choice {
	return choice.Choice{Kind: c.Kind, Notes: c.Notes, Bits: c.Bits, Data: string(c.Data)}
}

type wireRecord struct {
	Choices []wireChoice
	Spans   []choice.Span
	Forks   []wireRecord
}

func recordToWire(r *choice.Record) wireRecord {
	w := wireRecord{Spans: r.Spans}
	for _, c := range r.Choices {
		w.Choices = append(w.Choices, choiceToWire(c))
	}
	for _, fork := range r.Forks {
		w.Forks = append(w.Forks, recordToWire(fork))
	}
	return w
}

func (w wireRecord) record() *choice.Record {
	r := &choice.Record{Spans: w.Spans}
	for _, c := range w.Choices {
		r.Choices = append(r.Choices, c.choice())
	}
	for _, fork := range w.Forks {
		r.Forks = append(r.Forks, fork.record())
	}
	return r
}
