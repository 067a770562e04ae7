package draw

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/purehegel/purehegel/internal/choice"
)

// A Stream is one goroutine's sequence of choices. It is safe from any goroutine, but its
// choices repeat only if they are asked for in a fixed order.
//
// Any method that takes a choice from the source may unwind instead of returning.
type Stream struct {
	c      *Case
	script *Script // the explicit example, if the case is one

	mu    sync.Mutex // guards the rest
	state state
	depths
	attempts int32 // how many calls of Attempt are under way
	// generating is whether a call of Draw is under way. It can be read without the lock.
	generating atomic.Bool
	*trace     // must not be touched once the stream is closed
}

// A supply is where an open stream gets its choices. It is part of the trace, because every
// byte of a Stream is allocated anew for each case.
type supply struct {
	source  choice.Source
	planner choice.Planner // the source, if it is one
	// coasting is whether the source has ended the case, and the stream now gives dummy values.
	coasting bool
	// suggested is whether suggestion is the planned value of the next Integer.
	suggested  bool
	suggestion uint64
}

// depths says how deep a stream is in each thing that nests, other than spans.
type depths struct {
	nesting   int32 // collections
	recursion int32 // generators that refer to themselves
	trees     int32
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
	span := extend(&s.Record.Spans)
	span.Label, span.Start, span.Depth = label, int32(len(s.Record.Choices)), int32(len(s.openSpans))
	s.source.StartSpan(label)
}

// extend appends a zero element to list, and returns it. Filling that in place is several
// times as fast as appending a struct that has just been put together.
func extend[E any](list *[]E) *E {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:n+1]
	var zero E
	(*list)[n] = zero
	return &(*list)[n]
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

// InTree adds n to the number of trees that are being drawn.
func (s *Stream) InTree(n int32) {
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
	c.forked.Store(true)
	source, err := s.source.Fork()
	for err != nil {
		s.sourceStopped(err)
		source, err = s.source.Fork()
	}
	fork := &Stream{c: c, trace: &trace{supply: supply{coasting: s.coasting}}}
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
