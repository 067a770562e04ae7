package runner

import (
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/child"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/report"
)

// This file is what a property does in a child process.

// serve answers the parent's requests until there are no more.
func serve(x *executor) {
	child.Send(event{Kind: ready})
	for q := range child.Requests[request]() {
		x.live = q.Live
		if q.Resume == nil {
			child.Send(event{Kind: ended, Result: serveCase(x, q)})
			continue
		}
		x.r.settings.Database = q.Database
		if q.Resume.Budget > 0 {
			returnTo(x, *q.Resume)
		} else {
			x.suspect = true
			x.r.runPhases(x, runExplicit, replaySaved)
		}
		child.Send(event{Kind: ended})
	}
}

func serveCase(x *executor, q request) *wireResult {
	r := x.r
	r.settings.CaseTimeout = q.CaseTimeout
	if q.MaxStack > 0 {
		usual := debug.SetMaxStack(q.MaxStack)
		defer debug.SetMaxStack(usual)
		debug.SetMaxStack(min(usual, q.MaxStack))
	}
	setup := x.logging(q.Layout)
	setup.Plan, x.suspect = q.Plan, q.Live
	result := x.probe(replayOf(q.Record.record(), q.Limit), setup, false)
	w := &wireResult{
		Outcome: result.Outcome, Site: frameToWire(result.Site), Message: result.Message, Origin: result.Origin,
		Record: recordToWire(&result.Record), Schedule: result.Schedule, Interleaving: report.Interleaving(result.Schedule, result.Titles),
		Spent: r.watch.disturbed() || r.watch.blocked.Load() != nil,
	}
	if q.Keep && result.Origin == timeoutOrigin {
		f := newFailure(r, report.Search, result, true)
		x.live, x.suspect = false, false
		// The goroutine that has just been left behind may hold a lock, for which the example would wait at another line.
		if writeExample(x, f); f.Keep != "" && x.result.Site.Place == f.Result.Site.Place {
			w.Keep = f.Keep
		}
	}
	return w
}

// withMirror returns a source and a setup that tell the parent of each choice and entry as it is made.
func withMirror(x *executor, source choice.Source, setup *draw.Setup) (choice.Source, *draw.Setup) {
	begin := event{Kind: began, Seed: setup.Plan.Seed}
	if setup.Script != nil {
		begin.Site = frameToWire(setup.Script.Site())
	}
	child.Send(begin)
	if _, isFormat1 := source.(choice.Scheduler); !isFormat1 {
		source = newMirror(source, 0, new(atomic.Int32))
	}
	if !x.suspect {
		return source, setup
	}
	var mu sync.Mutex // guards teller
	teller, mirrored := report.NewTeller(x.r.host.Package), *setup
	mirrored.Logs, mirrored.Capture, mirrored.Known = true, true, ""
	mirrored.Mirror = func(stream, index int, title string, e *journal.Entry) {
		sent := event{Kind: entered, Stream: stream, Index: index, Title: title}
		if e != nil {
			sent.Entry = &wireEntry{Kind: e.Kind, Depth: e.Depth, Text: e.Text, Site: frameToWire(e.Site)}
			mu.Lock()
			switch e.Kind {
			case journal.Draw:
				sent.Entry.Text, sent.Entry.Value = teller.Name(*e), teller.Value(*e)
			case journal.Unlisted:
				teller.Name(*e)
			}
			mu.Unlock()
		}
		child.Send(sent)
	}
	return source, &mirrored
}

// A mirror is a source that tells the parent what another source does.
type mirror struct {
	source choice.Source
	stream int
	forks  *atomic.Int32 // counts those of the whole case
}

func newMirror(source choice.Source, stream int, forks *atomic.Int32) choice.Source {
	m := mirror{source, stream, forks}
	if planner, ok := source.(choice.Planner); ok {
		return struct {
			mirror
			choice.Planner
		}{m, planner}
	}
	return m
}

func (m mirror) Choose(r *choice.Request, earlier []choice.Choice) (choice.Choice, error) {
	c, err := m.source.Choose(r, earlier)
	if err == nil {
		c.Role, c.Forced = r.Role, r.Forced
		child.Send(event{Kind: chose, Stream: m.stream, Choice: new(choiceToWire(c))})
	}
	return c, err
}

func (m mirror) StartSpan(label uint64) {
	m.source.StartSpan(label)
	child.Send(event{Kind: opened, Stream: m.stream, Label: label})
}

func (m mirror) StopSpan(discard bool) {
	m.source.StopSpan(discard)
	child.Send(event{Kind: closed, Stream: m.stream, Discarded: discard})
}

func (m mirror) Fork() (choice.Source, error) {
	fork, err := m.source.Fork()
	if err != nil {
		return nil, err
	}
	stream := int(m.forks.Add(1))
	child.Send(event{Kind: forked, Stream: m.stream, Index: stream})
	return newMirror(fork, stream, m.forks), nil
}
