package draw

import (
	"slices"

	"github.com/purehegel/purehegel/internal/gosrc"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/schedule"
	"github.com/purehegel/purehegel/internal/stack"
	"github.com/purehegel/purehegel/internal/stats"
)

// This file writes a stream's journal.

// add appends e to the journal. The caller holds the lock. An entry that has no span yet gets
// an empty one at the current choice.
func (s *Stream) add(e journal.Entry) {
	if s.state == closed {
		return
	}
	if e.Span.End == 0 {
		e.Span = s.spanFrom(int32(len(s.Record.Choices)))
	}
	e.Depth = s.headings
	s.Entries = append(s.Entries, e)
	s.echoLatest()
}

// echoLatest shows the latest entry to whatever follows the case as it runs.
func (s *Stream) echoLatest() {
	if !s.c.Capture {
		return
	}
	last := len(s.Entries) - 1
	if e := s.Entries[last]; s.c.Echo != nil && isFinal(e) {
		s.c.Echo(e)
	}
	s.mirrorFrom(last)
}

// isFinal reports whether e will be neither dropped nor changed when its draw or loop ends.
func isFinal(e journal.Entry) bool { return e.Kind != journal.InnerDraw && e.Kind != journal.Loop }

// mirrorFrom tells the mirror, if there is one, that the journal has changed from index on.
func (s *Stream) mirrorFrom(index int) {
	if s.c.Mirror == nil {
		return
	}
	if index == len(s.Entries) {
		s.c.Mirror(int(s.number), index, s.title, nil)
	}
	for ; index < len(s.Entries); index++ {
		if isFinal(s.Entries[index]) {
			s.c.Mirror(int(s.number), index, s.title, &s.Entries[index])
		}
	}
}

// spanFrom returns the span from the choice at start through the latest.
func (s *Stream) spanFrom(start int32) journal.Span {
	return journal.Span{Stream: s.number, Start: start, End: int32(len(s.Record.Choices))}
}

// Log enters text in the journal. site is nil for text that has no place of its own.
func (s *Stream) Log(site *stack.Frame, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(journal.Entry{Kind: journal.Log, Site: site, Text: text})
}

// Under runs body under a heading, and reports whether anything was entered under it. If
// nothing was, the heading is dropped.
func (s *Stream) Under(kind journal.Kind, text string, body func()) bool {
	s.lock()
	s.add(journal.Entry{Kind: kind, Text: text})
	s.headings++
	count := len(s.Entries)
	s.mu.Unlock()
	body()
	s.lock()
	defer s.mu.Unlock()
	s.headings--
	if len(s.Entries) > count {
		s.Entries[count-1].Span.End = int32(len(s.Record.Choices))
		return true
	}
	s.Entries = s.Entries[:min(count-1, len(s.Entries))]
	s.mirrorFrom(len(s.Entries))
	return false
}

// Absorb moves the entries of fork, under its title, to s.
func (s *Stream) Absorb(fork *Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fork.mu.Lock()
	defer fork.mu.Unlock()
	if s.state != closed {
		before := len(s.Entries)
		s.Entries = journal.AppendSection(s.Entries, fork.title, fork.Entries, s.headings)
		fork.Entries = nil
		s.mirrorFrom(before)
		fork.mirrorFrom(0)
	}
}

// Observe records o for the run's statistics.
func (s *Stream) Observe(o stats.Observation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != closed {
		s.Observations = append(s.Observations, o)
	}
}

// AddHistory records what a machine did, for the run's statistics.
func (s *Stream) AddHistory(h stats.History) {
	s.lock()
	defer s.mu.Unlock()
	s.Histories = append(s.Histories, h)
}

// Generating reports whether a call of Draw is under way.
func (s *Stream) Generating() bool { return s.generating.Load() }

// NameNext gives a name to the next outermost draw, unless it has one already.
func (s *Stream) NameNext(name string) {
	s.lock()
	defer s.mu.Unlock()
	if !s.Generating() && s.name == "" {
		s.name = name
	}
}

// Unlisted takes the place of [Value] for a draw that reports do not list. The name and the format
// that were meant for it then do not pass to the next draw.
func (s *Stream) Unlisted() {
	s.lock()
	defer s.mu.Unlock()
	if !s.Generating() {
		s.name, s.formats = "", formats{}
		if s.c.Capture {
			s.add(journal.Entry{Kind: journal.Unlisted, Site: stack.Caller()})
		}
	}
}

// A Look changes how [Value] treats a value. Its zero value changes nothing.
type Look[V any] struct {
	// Show, if set, says how the value reads. It may return nil for the usual way.
	Show func(V) *journal.Shown
	// Adopt, if set, returns what to use for a value that an explicit example gives.
	Adopt func(V) V
	// Numbered, if set, returns the value for a [Picked] that an explicit example gives.
	Numbered func(Picked) V
}

// Value is the body of every Draw method. It returns what generate does, or the next value
// of an explicit example. It enters an outermost draw in the journal. look may be nil.
func Value[V any](s *Stream, look *Look[V], generate func() V) (v V) {
	if s.Generating() {
		v = generate()
		if s.c.Capture {
			capture(s, look, v, false, 0, "")
		}
		return v
	}
	s.lock()
	start, name := int32(len(s.Record.Choices)), s.name
	s.name = ""
	if s.c.Capture {
		s.formats = formats{whole: s.formats.next} // A draw that was rejected may have left its own.
	}
	s.mu.Unlock()
	s.generating.Store(true)
	defer s.generating.Store(false)

	scripted := false
	if s.c.Script != nil {
		v, scripted = nextScripted(s, look)
	}
	if !scripted {
		v = generate()
	}
	if s.c.Capture {
		capture(s, look, v, true, start, name)
		return v
	}
	s.lock()
	journal.Set(s.addBrief(journal.Draw, start, name), v)
	s.mu.Unlock()
	return v
}

// addBrief is a quicker add for an open stream, without the echo. It returns the new entry.
func (s *Stream) addBrief(kind journal.Kind, start int32, text string) *journal.Entry {
	// Filling it in place is several times as fast as appending an entry that has just been put together.
	s.Entries = append(s.Entries, journal.Entry{})
	e := &s.Entries[len(s.Entries)-1]
	e.Kind, e.Depth, e.Span, e.Text = kind, s.headings, s.spanFrom(start), text
	return e
}

// IsPlain reports whether a draw of one scalar may do without [Value], by giving its type to a
// method such as [Stream.IntegerAs]. That takes the lock once and not three times, which makes
// such a draw twice as fast.
func (s *Stream) IsPlain() bool { return !s.c.Capture && s.c.Script == nil }

// Made is a quicker [Value] for a plain stream. v has just been made of the latest choice, with
// no user code that could have drawn meanwhile.
func Made[V any](s *Stream, v V) V {
	if !s.Generating() {
		s.lock()
		journal.Set(s.addLatest(1), v)
		s.mu.Unlock()
	}
	return v
}

// addLatest enters so many of the latest choices as an outermost draw that has no value yet.
func (s *Stream) addLatest(choices int) *journal.Entry {
	e := s.addBrief(journal.Draw, int32(max(len(s.Record.Choices)-choices, 0)), s.name)
	s.name = ""
	return e
}

// enterAndUnlock enters the latest choice as a draw of the type drawnAs, unless that is nil or the draw is
// inside another. It releases the lock, and returns bits.
func (s *Stream) enterAndUnlock(drawnAs journal.Scalar, bits uint64) uint64 {
	if drawnAs != nil && !s.Generating() {
		s.addLatest(1).SetScalar(drawnAs, bits)
	}
	s.mu.Unlock()
	return bits
}

// capture enters a draw with its place, and with its value as it is now.
func capture[V any](s *Stream, look *Look[V], v V, outermost bool, start int32, name string) {
	e := journal.Entry{Kind: journal.InnerDraw, Site: stack.Caller(), Text: name}
	journal.Set(&e, v)
	if outermost {
		e.Kind = journal.Draw
		if look != nil && look.Show != nil {
			e.Shown = look.Show(v)
		}
		if e.Shown == nil {
			e.Shown = Snapshot(s, v)
		}
		applyFormats(s, e.Shown, v)
	}
	s.lock()
	if outermost {
		e.Span, s.chances = s.spanFrom(start), 0
		s.dropInnerDraws()
	}
	s.add(e)
	if outermost && s.c.StopAfter > 0 && s.c.StopAfter <= journal.Count(s.Entries, journal.Draw) {
		s.c.concludeForSource(Overrun, Cause{Site: e.Site})
		s.state = sourceEnded
		s.refuse()
	}
	s.mu.Unlock()
}

// Snapshot returns how v reads now, with a copy of it if it can be written as Go source.
func Snapshot(s *Stream, v any) *journal.Shown {
	shown := new(journal.Shown)
	schedule.WithoutPoints(func() {
		shown.Source = gosrc.Of(v, s.c.Package)
		if shown.Source.Exact() {
			shown.Copy = gosrc.Copy(v, s.c.Package)
		}
	})
	return shown
}

// dropInnerDraws forgets the parts of the value that has just been made, unless making it failed.
func (s *Stream) dropInnerDraws() {
	if s.c.Outcome() == Failed {
		return
	}
	start := len(s.Entries)
	for start > 0 && (s.Entries[start-1].Kind == journal.InnerDraw || s.Entries[start-1].Kind == journal.Log) {
		start--
	}
	kept := slices.DeleteFunc(s.Entries[start:], func(e journal.Entry) bool { return e.Kind == journal.InnerDraw })
	s.Entries = s.Entries[:start+len(kept)]
	if len(kept) > 0 {
		s.mirrorFrom(start)
	}
}

// Inner notes a value that a generator is handing to user code, so that a report can show it
// if that code fails.
func Inner[V any](s *Stream, v V) {
	if s.c.Capture {
		e := journal.Entry{Kind: journal.InnerDraw}
		journal.Set(&e, v)
		s.lock()
		s.add(e)
		s.mu.Unlock()
	}
}

// ForbidExample says that the case must not be written as an explicit example, even if a copy of
// its values fails in the same place.
func (s *Stream) ForbidExample() {
	if s.c.Capture {
		s.lock()
		defer s.mu.Unlock()
		s.NoExample = true
	}
}

// LeaveOpen says that the case may draw at any later point, whatever its source code shows.
func (s *Stream) LeaveOpen() {
	s.lock()
	defer s.mu.Unlock()
	s.openEnded = true
}
