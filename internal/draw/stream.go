package draw

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
)

// This file defines a stream, which takes choices from a source and groups them in spans.
// Its journal is written in entries.go, and the ways in which it stops are in stop.go.

// A Stream is one goroutine's sequence of choices. It is safe from any goroutine, but its
// choices repeat only if they are asked for in a fixed order.
//
// Any method that takes a choice from the source may unwind instead of returning.
type Stream struct {
	c *Case

	mu sync.Mutex // guards the rest
	depths
	state    state
	attempts int16 // how many calls of Attempt are under way
	// generating is whether a call of Draw is under way. It can be read without the lock.
	generating atomic.Bool
	*trace     // must not be touched once the stream is closed
}

// A supply is where an open stream gets its choices. It is part of the trace, because every
// byte of a Stream is allocated anew for each case.
type supply struct {
	source choice.Source
	// onDummies is whether the source has ended the case, and the stream now gives dummy values.
	onDummies bool
	// suggested is whether suggestion is the planned value of the next Integer.
	suggested  bool
	suggestion uint64
}

// depths says how deep a stream is in each thing that nests, other than spans.
type depths struct {
	nesting   int16 // collections
	recursion int16 // generators that refer to themselves
	trees     int16
	headings  uint8 // of the journal
}

// A state says whether a stream can draw, and if not, why.
type state uint8

const (
	running     state = iota
	retrying          // an attempt was rejected, and is unwinding
	stopped           // the case has its outcome
	sourceEnded       // the source has ended the case
	closed
)

// A Handle gives package gen the stream inside a *hegel.T, which embeds one, without
// adding to T's API.
type Handle struct{ s *Stream }

func (h Handle) stream() *Stream { return h.s }

// Handle returns a handle on s.
func (s *Stream) Handle() Handle { return Handle{s} }

// Of returns the stream of whatever embeds a [Handle].
func Of(h interface{ stream() *Stream }) *Stream { return h.stream() }

// Case returns the case that s belongs to.
func (s *Stream) Case() *Case { return s.c }

// Title returns the name by which a report knows the goroutine of s.
func (s *Stream) Title() string {
	if s == &s.c.Root {
		return "the property"
	}
	return s.title // The trace of a fork is never reused, and its title never changes.
}

// Layout returns the layout that generators must follow.
func (s *Stream) Layout() choice.Layout { return s.c.Layout }

// NoEngine says why the case cannot use the engine, or returns nil.
func (s *Stream) NoEngine() error { return s.c.NoEngine }

// planner returns the source if it is a planner, and otherwise nil. The caller holds the lock.
func (s *Stream) planner() choice.Planner {
	p, _ := s.source.(choice.Planner)
	return p
}

// lock locks s, or unwinds if s cannot draw.
func (s *Stream) lock() {
	s.mu.Lock()
	if s.state != running {
		s.refuse()
	}
}

// Plan calls f with the source of s, if that is a planner, and reports whether it is. f must not use s.
func (s *Stream) Plan(f func(choice.Planner)) bool {
	s.lock()
	defer s.mu.Unlock()
	p := s.planner()
	if p != nil {
		f(p)
	}
	return p != nil
}

// Schedule calls f with the source of s, if that is a scheduler, and reports whether f was
// called and succeeded. An error from f is treated like one from a choice. f must not use s.
func (s *Stream) Schedule(f func(choice.Scheduler) error) bool {
	s.lock()
	scheduler, ok := s.source.(choice.Scheduler)
	if ok {
		if err := f(scheduler); err != nil {
			s.sourceStopped(err)
			ok = false
		}
	}
	s.mu.Unlock()
	return ok
}

// maxOpenSpans is the engine's limit, which holds for every source. It ends a generator that
// calls itself without end before the stack overflows.
const maxOpenSpans = 999

// choose answers r and records the answer. The caller holds the lock, which choose releases if it unwinds.
func (s *Stream) choose(r *choice.Request) choice.Choice {
	r.Nesting, r.Recursion, r.InTree = s.nesting, s.recursion, s.trees > 0 || s.recursion > 0
	record := &s.Record
	for {
		c, err := s.source.Choose(r, record.Choices)
		if (len(record.Choices) >= choice.MaxChoices && !s.c.Unbounded || len(s.openSpans) > maxOpenSpans) && !s.onDummies {
			err = choice.ErrOverrun
		}
		if err != nil {
			s.sourceStopped(err)
			continue
		}
		if !s.onDummies {
			c.Role, c.Forced = r.Role, r.Forced
			record.Choices = append(record.Choices, c)
		}
		return c
	}
}

// Choose returns a choice that r allows.
func (s *Stream) Choose(r choice.Request) choice.Choice {
	s.lock()
	s.requests.other = r
	c := s.choose(&s.requests.other)
	s.mu.Unlock()
	return c
}

// boolean is choose for a Boolean that, if it is undecided, is true with probability p.
func (s *Stream) boolean(role choice.Role, p float64, d Decision) choice.Choice {
	r := &s.requests.boolean
	r.Kind, r.Role, r.Probability = choice.Boolean, role, p
	r.Planned, r.Forced, r.Value = d == PlannedNo || d == PlannedYes, d >= ForcedNo, choice.OfBool(d == PlannedYes || d == ForcedYes).Bits
	return s.choose(r)
}

// integer is choose for an Integer. weights may be nil.
func (s *Stream) integer(role choice.Role, lo, hi uint64, signed bool, weights []float64) choice.Choice {
	r := &s.requests.integer
	r.Kind, r.Role, r.Signed, r.Min, r.Max, r.Weights = choice.Integer, role, signed, lo, hi, weights
	r.Planned, r.Value, s.suggested = s.suggested, s.suggestion, false
	return s.choose(r)
}

// Bool returns true with probability p. The simplest is false.
func (s *Stream) Bool(p float64) bool { return s.BoolAs(nil, p) }

// BoolAs is Bool for a complete draw of the type drawnAs, unless that is nil. See [Stream.IsPlain].
func (s *Stream) BoolAs(drawnAs journal.Scalar, p float64) bool {
	s.lock()
	return s.enterAndUnlock(drawnAs, s.boolean(choice.Value, p, Undecided).Bits) != 0
}

// Forced records value where a [Stream.Bool] might have stood. That keeps later choices in
// their places as the case shrinks.
func (s *Stream) Forced(value bool) {
	d := ForcedNo
	if value {
		d = ForcedYes
	}
	s.lock()
	s.boolean(choice.Value, 0.5, d)
	s.mu.Unlock()
}

// More returns whether a structure goes on: with another element, a child or a step. If it
// is undecided, it is true with probability p.
func (s *Stream) More(p float64, d Decision) bool {
	s.lock()
	more := s.boolean(choice.More, p, d).Bool()
	s.mu.Unlock()
	return more
}

// Int returns a number from lo to hi. The simplest is nearest 0.
func (s *Stream) Int(lo, hi int64) int64 { return int64(s.Integer(uint64(lo), uint64(hi), true)) }

// Integer returns a number from lo to hi. If signed is true, all three are to be read as int64.
func (s *Stream) Integer(lo, hi uint64, signed bool) uint64 { return s.IntegerAs(nil, lo, hi, signed) }

// IntegerAs is Integer for a complete draw of the type drawnAs, unless that is nil. See [Stream.IsPlain].
func (s *Stream) IntegerAs(drawnAs journal.Scalar, lo, hi uint64, signed bool) uint64 {
	s.lock()
	return s.enterAndUnlock(drawnAs, s.integer(choice.Value, lo, hi, signed, nil).Bits)
}

// Index returns a number from 0 to n-1, for use in the given role. The simplest is 0.
func (s *Stream) Index(role choice.Role, n int) int {
	s.lock()
	i := s.integer(role, 0, uint64(n-1), true, nil).Bits
	s.mu.Unlock()
	return int(i)
}

// MoreAndBranch is [Stream.More] and, if that is true, [Stream.Branch]. Otherwise it returns -1.
func (s *Stream) MoreAndBranch(p float64, d Decision, n int, weights []float64, planned int) int {
	s.lock()
	i := -1
	if s.boolean(choice.More, p, d).Bool() {
		i = s.branch(n, weights, planned)
	}
	s.mu.Unlock()
	return i
}

func (s *Stream) branch(n int, weights []float64, planned int) int {
	s.suggested, s.suggestion = planned >= 0, uint64(planned)
	return int(s.integer(choice.Branch, 0, uint64(n-1), true, weights).Bits)
}

// Branch returns the index of one of n alternatives. weights, unless it is nil, says how likely
// each is. planned is the index that the source's planner wants, or -1.
func (s *Stream) Branch(n int, weights []float64, planned int) int {
	s.lock()
	i := s.branch(n, weights, planned)
	s.mu.Unlock()
	return i
}

// FloatAs returns the bits of a float64 in allowed, for a complete draw of the type drawnAs unless that
// is nil. See [Stream.IsPlain].
func (s *Stream) FloatAs(drawnAs journal.Scalar, allowed choice.FloatRange) uint64 {
	s.lock()
	return s.enterAndUnlock(drawnAs, s.float(allowed).Bits)
}

func (s *Stream) float(allowed choice.FloatRange) choice.Choice {
	r := &s.requests.float
	r.Kind, r.Floats = choice.Float, allowed
	return s.choose(r)
}

// Bytes returns from lo to hi bytes. The simplest are few and zero.
func (s *Stream) Bytes(lo, hi int) string {
	s.lock()
	data := s.bytes(lo, hi)
	s.mu.Unlock()
	return data
}

func (s *Stream) bytes(lo, hi int) string {
	r := &s.requests.bytes
	r.Kind, r.Min, r.Max = choice.Bytes, uint64(lo), uint64(hi)
	return s.choose(r).Data
}

// edgeBytes is part of the format of saved failures.
const edgeBytes = "\x00\x00\x00\x01\x01\x02\x03\x04\n \x7f\x80\xfe\xff\xff\xff"

// ByteSliceAs is [Stream.Bytes] for a slice, which may be nil if it is empty. It is a complete draw
// of the type drawnAs, unless that is nil. See [Stream.IsPlain].
func (s *Stream) ByteSliceAs(drawnAs journal.Scalar, lo, hi int) (data []byte) {
	s.lock()
	text := s.bytes(lo, hi)
	// After no bytes, a boolean says whether the slice is not nil. After any, it keeps an empty
	// slice from taking more choices than a longer one. In layout 1 it then often turns the bytes
	// into edge values. That stays possible, so that such a case can be shrunk.
	role, p := choice.Tuning, choice.Negligible
	if text == "" {
		role, p = choice.Value, 0.5
	} else if s.c.Layout == choice.Layout1 {
		p = 0.3
	}
	isSet := s.boolean(role, p, Undecided).Bool()
	if isSet || text != "" {
		data = make([]byte, len(text))
		copy(data, text)
	}
	if isSet {
		for i, b := range data {
			data[i] = edgeBytes[b/16]
		}
		text = string(data)
	}
	if drawnAs != nil && !s.Generating() {
		s.addLatest(2).SetBytes(drawnAs, text, data == nil)
	}
	s.mu.Unlock()
	return data
}

// Text returns from lo to hi characters of letters, which must not be empty.
func (s *Stream) Text(letters *alphabet.Set, lo, hi int) string {
	return s.text(nil, letters, lo, hi, nil)
}

// TextAs is Text for a complete draw of the type drawnAs. See [Stream.IsPlain].
func (s *Stream) TextAs(drawnAs journal.Scalar, letters *alphabet.Set, lo, hi int) string {
	return s.text(drawnAs, letters, lo, hi, nil)
}

// Member returns a string of language.
func (s *Stream) Member(language choice.Language) string { return s.text(nil, nil, 0, 0, language) }

func (s *Stream) text(drawnAs journal.Scalar, letters *alphabet.Set, lo, hi int, language choice.Language) string {
	s.lock()
	r := &s.requests.text
	r.Kind, r.Letters, r.Min, r.Max, r.Language = choice.Text, letters, uint64(lo), uint64(hi), language
	text := s.choose(r).Data
	if drawnAs != nil && !s.Generating() {
		s.addLatest(1).SetText(drawnAs, text)
	}
	s.mu.Unlock()
	return text
}

// Open starts a span: a group of choices that the shrinker may delete, or swap with another
// of the same label. The caller must end it with [Stream.Close].
func (s *Stream) Open(label uint64) {
	s.lock()
	s.open(label)
	s.mu.Unlock()
}

// OpenMarked is Open for a span that may be given to [Stream.Abandon]. It sets mark.
func (s *Stream) OpenMarked(label uint64, mark *Mark) {
	s.lock()
	s.mark(mark)
	s.open(label)
	s.mu.Unlock()
}

// Reopen is [Stream.Close] and then [Stream.OpenMarked].
func (s *Stream) Reopen(label uint64, mark *Mark) {
	s.lock()
	s.close(false)
	s.mark(mark)
	s.open(label)
	s.mu.Unlock()
}

// Close ends the innermost span.
func (s *Stream) Close() {
	s.lock()
	s.close(false)
	s.mu.Unlock()
}

func (s *Stream) open(label uint64) {
	s.openSpans = append(s.openSpans, int32(len(s.Record.Spans)))
	s.Record.Spans = append(s.Record.Spans, choice.Span{})
	span := &s.Record.Spans[len(s.Record.Spans)-1]
	span.Label, span.Start, span.Depth = label, int32(len(s.Record.Choices)), int32(len(s.openSpans))
	s.source.StartSpan(label)
}

func (s *Stream) close(discard bool) {
	last := len(s.openSpans) - 1
	if last < 0 {
		return // Goroutines that share a stream can close each other's spans.
	}
	span := &s.Record.Spans[s.openSpans[last]]
	span.End, span.Discarded = int32(len(s.Record.Choices)), discard
	s.openSpans = s.openSpans[:last]
	s.source.StopSpan(discard)
}

// Descend adds n to the depth of generators that refer to themselves, and returns that depth.
func (s *Stream) Descend(n int16) int {
	s.lock()
	defer s.mu.Unlock()
	s.recursion += n
	return int(s.recursion)
}

// InTree adds n to the number of trees that are being drawn.
func (s *Stream) InTree(n int16) {
	s.lock()
	defer s.mu.Unlock()
	s.trees += n
}

// Fork returns a stream for another goroutine, whose choices do not depend on how the
// goroutines are scheduled. A report lists it under title and number. If number is 0, it is
// the count of the case's forks.
func (s *Stream) Fork(title string, number int) *Stream {
	s.lock()
	c := s.c
	c.own().forked.Store(true)
	source, err := s.source.Fork()
	for err != nil {
		s.sourceStopped(err)
		source, err = s.source.Fork()
	}
	fork := &Stream{c: c, trace: &trace{supply: supply{source: source, onDummies: s.onDummies}, part: s.part}}
	if script := scriptOf(s); script != nil {
		fork.forkScript = NewScript(script.site, nil, script.open)
	}
	s.Record.Choices = append(s.Record.Choices, choice.Choice{Kind: choice.Fork, Bits: uint64(len(s.Record.Forks))})
	s.Record.Forks = append(s.Record.Forks, &fork.Record)

	x := c.lock()
	x.forks = append(x.forks, fork)
	fork.number = int32(len(x.forks))
	if number == 0 {
		number = len(x.forks)
	}
	fork.title = title + " " + strconv.Itoa(number)
	x.titles = append(x.titles, fork.title)
	x.mu.Unlock()
	s.mu.Unlock()
	return fork
}
