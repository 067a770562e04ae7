package draw

import (
	"strconv"
	"sync"

	"github.com/purehegel/purehegel/internal/alphabet"
	"github.com/purehegel/purehegel/internal/choice"
)

// A Stream is one goroutine's sequence of choices. It is safe from any goroutine, but its
// choices repeat only if they are asked for in a fixed order.
//
// Any method that takes a choice from the source may unwind instead of returning.
type Stream struct {
	c      *Case
	title  string  // the heading of a fork's entries
	number int32   // 0 for the root, and from 1 for forks
	script *Script // the explicit example, if the case is one

	mu    sync.Mutex // guards the rest
	state state
	// coasting is whether the source has ended the case, and the stream now gives dummy values.
	coasting bool
	// suggested is whether suggestion is the planned value of the next Integer.
	suggested  bool
	suggestion uint64
	name       string // what gen.Named calls the next outermost draw
	source     choice.Source
	planner    choice.Planner // the source, if it is one
	depths
	attempts int32 // how many calls of Attempt are under way
	draws    int32 // how many calls of Draw are under way
	*trace         // must not be touched once the stream is closed
}

// depths says how deep a stream is in each thing that nests, other than spans.
type depths struct {
	nesting   int32 // collections
	recursion int32 // generators that refer to themselves
	headings  uint8 // of the journal
}

// A state says whether a stream can draw, and if not, why.
type state uint8

const (
	running  state = iota
	retrying       // an attempt was rejected, and is unwinding
	stopped        // the case has its outcome
	dead           // the source has ended the case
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

// Layout returns the layout that generators must follow.
func (s *Stream) Layout() choice.Layout { return s.c.Layout }

func (s *Stream) use(source choice.Source) {
	s.source = source
	s.planner, _ = source.(choice.Planner)
}

// lock locks s, or unwinds if s cannot draw.
func (s *Stream) lock() {
	s.mu.Lock()
	if s.state != running {
		s.refuse()
	}
}

// choose answers s.request and records the answer. The caller holds the lock, which choose
// releases if it unwinds.
func (s *Stream) choose() choice.Choice {
	r := &s.request
	r.Nesting, r.Recursion = uint8(min(s.nesting, 255)), uint8(min(s.recursion, 255))
	if s.suggested && r.Kind == choice.Integer {
		r.Planned, r.Value, s.suggested = true, s.suggestion, false
	}
	for {
		c, err := s.source.Choose(r, s.Record.Choices)
		if len(s.Record.Choices) >= choice.MaxChoices && !s.c.Unbounded && !s.coasting {
			err = choice.ErrOverrun
		}
		if err != nil {
			s.sourceStopped(err)
			continue
		}
		if !s.coasting {
			c.Role, c.Forced = r.Role, r.Forced
			s.Record.Choices = append(s.Record.Choices, c)
		}
		return c
	}
}

// Choose returns a choice that r allows.
func (s *Stream) Choose(r choice.Request) choice.Choice {
	s.lock()
	s.request = r
	c := s.choose()
	s.mu.Unlock()
	return c
}

// Bool returns true with probability p. The simplest is false.
func (s *Stream) Bool(p float64) bool {
	return s.Choose(choice.Request{Kind: choice.Boolean, Probability: p}).Bool()
}

// Forced records value where a [Stream.Bool] might have stood. That keeps later choices in
// their places as the case shrinks.
func (s *Stream) Forced(value bool) {
	s.Choose(choice.Request{Kind: choice.Boolean, Probability: 0.5, Forced: true, Value: choice.OfBool(value).Bits})
}

// A Decision says what is already known of a boolean.
type Decision uint8

// The decisions.
const (
	Undecided Decision = iota
	PlannedNo
	PlannedYes
	ForcedNo
	ForcedYes
)

// Planned returns the decision for a boolean that a planner wants to be value.
func Planned(value bool) Decision {
	if value {
		return PlannedYes
	}
	return PlannedNo
}

// More returns whether a structure goes on: with another element, a child or a step. If it
// is undecided, it is true with probability p.
func (s *Stream) More(p float64, d Decision) bool {
	s.lock()
	more := s.more(p, d)
	s.mu.Unlock()
	return more
}

func (s *Stream) more(p float64, d Decision) bool {
	s.request = choice.Request{
		Kind: choice.Boolean, Role: choice.More, Probability: p,
		Planned: d == PlannedNo || d == PlannedYes, Forced: d >= ForcedNo,
		Value: choice.OfBool(d == PlannedYes || d == ForcedYes).Bits,
	}
	return s.choose().Bool()
}

// Int returns a number from lo to hi. The simplest is nearest 0.
func (s *Stream) Int(lo, hi int64) int64 { return int64(s.Integer(uint64(lo), uint64(hi), true)) }

// Integer returns a number from lo to hi. If signed is true, all three are to be read as int64.
func (s *Stream) Integer(lo, hi uint64, signed bool) uint64 {
	s.lock()
	s.request = choice.Request{Kind: choice.Integer, Signed: signed, Min: lo, Max: hi}
	bits := s.choose().Bits
	s.mu.Unlock()
	return bits
}

// Index returns a number from 0 to n-1, for use in the given role. The simplest is 0.
func (s *Stream) Index(role choice.Role, n int) int {
	return int(s.Choose(choice.Request{Kind: choice.Integer, Role: role, Signed: true, Max: uint64(n - 1)}).Bits)
}

// Bytes returns from lo to hi bytes. The simplest are few and zero.
func (s *Stream) Bytes(lo, hi int) string {
	return s.Choose(choice.Request{Kind: choice.Bytes, Min: uint64(lo), Max: uint64(hi)}).Data
}

// Text returns from lo to hi characters of letters, which must not be empty.
func (s *Stream) Text(letters *alphabet.Set, lo, hi int) string {
	return s.Choose(choice.Request{Kind: choice.Text, Letters: letters, Min: uint64(lo), Max: uint64(hi)}).Data
}

// Member returns a string of language.
func (s *Stream) Member(language choice.Language) string {
	return s.Choose(choice.Request{Kind: choice.Text, Language: language}).Data
}

// Plan calls f with the source of s, if that is a planner, and reports whether it is. f must not use s.
func (s *Stream) Plan(f func(choice.Planner)) bool {
	s.lock()
	defer s.mu.Unlock()
	if s.planner != nil {
		f(s.planner)
	}
	return s.planner != nil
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

// Open starts a span: a group of choices that the shrinker may delete, or swap with another
// of the same label. The caller must pass the result to [Stream.Abandon], or call [Stream.Close].
func (s *Stream) Open(label uint64) Mark {
	s.lock()
	mark := s.mark()
	s.open(label)
	s.mu.Unlock()
	return mark
}

// Close ends the innermost span.
func (s *Stream) Close() {
	s.lock()
	s.close(false)
	s.mu.Unlock()
}

func (s *Stream) open(label uint64) {
	s.openSpans = append(s.openSpans, int32(len(s.Record.Spans)))
	s.Record.Spans = append(s.Record.Spans, choice.Span{Label: label, Start: int32(len(s.Record.Choices)), Depth: int32(len(s.openSpans))})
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
func (s *Stream) Descend(n int32) int {
	s.lock()
	defer s.mu.Unlock()
	s.recursion += n
	return int(s.recursion)
}

// Fork returns a stream for another goroutine, whose choices do not depend on how the
// goroutines are scheduled. A report lists it under title and number. If number is 0, it is
// the count of the case's forks.
func (s *Stream) Fork(title string, number int) *Stream {
	s.lock()
	c := s.c
	c.forked.Store(true)
	source, err := s.source.Fork()
	for err != nil {
		s.sourceStopped(err)
		source, err = s.source.Fork()
	}
	fork := &Stream{c: c, coasting: s.coasting, trace: new(trace)}
	fork.use(source)
	if s.script != nil {
		fork.script = &Script{site: s.script.site, open: s.script.open}
	}
	s.Record.Choices = append(s.Record.Choices, choice.Choice{Kind: choice.Fork, Bits: uint64(len(s.Record.Forks))})
	s.Record.Forks = append(s.Record.Forks, &fork.Record)

	c.mu.Lock()
	c.forks = append(c.forks, fork)
	fork.number = int32(len(c.forks))
	if number == 0 {
		number = len(c.forks)
	}
	fork.title = title + " " + strconv.Itoa(number)
	c.mu.Unlock()
	s.mu.Unlock()
	return fork
}
