package draw

import (
	"math/bits"
	"slices"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
)

// A Sequence decides how many elements a collection gets. Unless the length is fixed, a
// choice of the role More precedes each element and a false one ends them, so that the
// shrinker can delete any element.
type Sequence struct {
	s      *Stream
	label  uint64
	spans  bool // whether each element gets a span
	inSpan bool
	varies bool
	lo, hi int
	want   int // the planned length, or -1
	count  int
	misses int // how many elements were dropped since one was kept
	more   float64

	outer, element Mark
	firstSpan      int // the index of the first element's span in the record
	// unused holds the values that a planner has yet to try as elements. It is nil until an
	// element that is one integer from a small range has been dropped.
	unused []uint64
}

// usualExtra is the mean length beyond the minimum, at each depth of nesting, for a source
// that is no planner.
var usualExtra = [...]float64{5, 4, 2, 1, 0.5}

// NewSequence starts a collection of lo to hi elements. If each element is a single choice,
// it needs no span of its own.
func NewSequence(s *Stream, label uint64, lo, hi int, single bool) Sequence {
	s.lock()
	extra := min(float64(hi-lo), usualExtra[min(int(s.nesting), len(usualExtra)-1)])
	q := Sequence{s: s, label: label, spans: !single, varies: lo < hi, lo: lo, hi: hi, want: -1, more: extra / (extra + 1)}
	s.mark(&q.outer)
	if planner := s.planner(); planner != nil && q.varies {
		// This leaves room for a few choices in each element.
		room := max(choice.MaxChoices-len(s.Record.Choices), 0) / 4
		q.want = min(planner.Length(lo, hi, int(s.nesting)), lo+room)
	}
	s.nesting++
	s.open(label)
	q.firstSpan = len(s.Record.Spans)
	s.mu.Unlock()
	return q
}

// Capacity returns how many elements to make room for.
func (q *Sequence) Capacity() int {
	if q.want >= 0 {
		return q.want
	}
	return max(q.lo, min(q.hi, 8))
}

// Stop ends the collection as soon as it has its least length.
func (q *Sequence) Stop() { q.hi = max(q.count, q.lo) }

// More reports whether to draw another element. After false, call [Sequence.End].
func (q *Sequence) More() bool {
	if !q.spans && !q.varies {
		return q.next()
	}
	q.s.lock()
	more := q.next()
	q.s.mu.Unlock()
	return more
}

// Scalars draws all the elements, each of which is a Boolean, an Integer or a Float for r, and gives their bits to add.
// add must not use the stream. Taking the lock only once makes this faster than a loop over More.
func (q *Sequence) Scalars(r choice.Request, add func(bits uint64)) {
	s := q.s
	s.lock()
	for q.next() {
		switch r.Kind {
		case choice.Boolean:
			add(s.boolean(r.Role, r.Probability, Undecided).Bits)
		case choice.Float:
			add(s.float(r.Floats).Bits)
		default:
			add(s.integer(r.Role, r.Min, r.Max, r.Signed, nil).Bits)
		}
	}
	s.mu.Unlock()
}

// next is More. The caller holds the lock, unless the sequence has neither spans nor choices of its own.
func (q *Sequence) next() bool {
	s := q.s
	if q.inSpan {
		s.close(false)
	}
	if q.spans {
		q.inSpan = true
		s.mark(&q.element)
		s.open(q.label + 1)
	}
	more := q.count < q.hi
	if q.varies {
		more = s.boolean(choice.More, q.more, q.decision()).Bool()
	}
	if last := len(q.unused) - 1; more && last >= 0 {
		s.suggested, s.suggestion, q.unused = true, q.unused[last], q.unused[:last]
	}
	if more {
		q.count++
	}
	return more
}

func (q *Sequence) decision() Decision {
	switch {
	case q.count >= q.hi:
		return ForcedNo
	case q.count < q.lo:
		return ForcedYes
	case q.want < 0:
		return Undecided
	default:
		return Planned(q.count < q.want && (q.unused == nil || len(q.unused) > 0))
	}
}

// End completes the collection. If it is empty, End chooses whether it is nil, which is simpler.
func (q *Sequence) End() (isNil bool) {
	s := q.s
	s.lock()
	if q.inSpan {
		s.close(false)
	}
	if q.count == 0 {
		isNil = !s.boolean(choice.Value, 0.5, Undecided).Bool()
	}
	q.leave()
	s.mu.Unlock()
	return isNil
}

// leave closes the collection's spans. The caller holds the lock.
func (q *Sequence) leave() {
	for len(q.s.openSpans) > int(q.outer.spans) {
		q.s.close(false)
	}
	q.s.nesting = q.outer.nesting
}

// KeepIf discards the last element unless keep is true, and returns keep. The elements must
// have spans. If too many in a row are discarded, the collection ends, or the case is
// rejected if the collection is too short.
func (q *Sequence) KeepIf(keep bool) bool {
	if keep {
		q.misses = 0
	} else {
		q.drop()
	}
	return keep
}

func (q *Sequence) drop() {
	q.s.Abandon(q.element)
	q.inSpan = false
	q.count--
	q.misses++
	const patience = 10
	// In a long collection, a long run of misses is bound to come by chance.
	bonus := 4 * bits.Len(uint(q.count/64))
	if q.s.Layout() == choice.Layout1 {
		bonus = 0
	}
	switch {
	case q.count < q.lo && q.misses > patience*min(q.count, 100):
		q.s.Reject("a collection that could not find enough distinct elements")
	case q.count >= q.lo && q.misses > patience+bonus:
		q.hi = q.count
	case q.unused == nil:
		q.listUnused()
	}
}

// listUnused sets q.unused if the element that was just dropped is one integer, and most of
// its range is needed. Drawing at random would then take too long to find the last values.
func (q *Sequence) listUnused() {
	s := q.s
	s.lock()
	defer s.mu.Unlock()
	key := 0 // This is the place of that integer within an element.
	if q.varies {
		key = 1
	}
	r, record, planner := &s.requests.integer, &s.Record, s.planner()
	if planner == nil || len(record.Choices) != int(q.element.choices)+key+1 {
		return
	}
	if last := record.Choices[len(record.Choices)-1]; last.Kind != choice.Integer || last.Role != r.Role || r.Size() > 4*float64(q.count+1) {
		return
	}
	used := make([]bool, int(r.Size()))
	for _, span := range record.Spans[q.firstSpan:] {
		if at := int(span.Start) + key; span.Depth == q.outer.spans+2 && at < int(span.End) && r.InRange(record.Choices[at].Bits) {
			used[record.Choices[at].Bits-r.Min] = true
		}
	}
	q.unused = []uint64{}
	for offset, isUsed := range used {
		if !isUsed {
			// Putting each value in a random place shuffles them.
			q.unused = append(q.unused, r.Min+uint64(offset))
			last, other := len(q.unused)-1, int(planner.Fraction()*float64(len(q.unused)))
			q.unused[last], q.unused[other] = q.unused[other], q.unused[last]
		}
	}
	q.unused = slices.Clip(q.unused)
}

// Loop calls body from lo to hi times, or until it returns false. The count of an outermost
// loop is a value of the case, like a draw.
func Loop(s *Stream, label uint64, lo, hi int, body func(int) bool) {
	scriptedCount, scripted, entry := 0, false, -1
	if !s.Generating() {
		if s.c.Script != nil {
			scriptedCount, scripted = nextScripted[int](s, nil)
		}
		entry = addLoop(s)
	}
	more := func(i int) bool { return i < scriptedCount }
	if !scripted {
		q := NewSequence(s, label, lo, hi, false)
		more = func(int) bool { return q.More() }
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.state == running {
				q.leave()
			}
		}()
	}
	for i := 0; more(i); i++ {
		s.lock()
		if 0 <= entry && entry < len(s.Entries) {
			journal.Set(&s.Entries[entry], i+1)
			s.Entries[entry].Span.End = int32(len(s.Record.Choices))
		}
		s.mu.Unlock()
		if !body(i) {
			return
		}
	}
}

// addLoop enters a loop with no iterations so far, and returns the entry's index.
func addLoop(s *Stream) int {
	e := journal.Entry{Kind: journal.Loop}
	journal.Set(&e, 0)
	if s.c.Capture {
		e.Site = stack.Caller()
	}
	s.lock()
	defer s.mu.Unlock()
	s.add(e)
	s.chances = 0
	return len(s.Entries) - 1
}
