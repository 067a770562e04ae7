package draw

import (
	"github.com/purehegel/purehegel/internal/journal"
	"github.com/purehegel/purehegel/internal/stack"
)

// MaxChoices is the engine's limit on the primitive draws of one case.
const MaxChoices = 1 << 20

// A plan leaves room for a few choices in each element of a long collection.
const maxStretch = MaxChoices / 4

// A Sequence decides how many elements a collection gets. Unless the length is fixed,
// a [Stream.More] precedes each element and a false one ends them, so that the shrinker can
// delete any element. The engine's collections record much the same, but cost two more calls
// and cannot be made long.
type Sequence struct {
	s       *Stream
	label   uint64
	spans   bool // whether each element gets a span
	inSpan  bool
	varies  bool
	lo, hi  int
	want    int // the length that is forced, at least lo
	count   int
	misses  int // elements dropped since one was kept
	more    float64
	outer   level
	element Mark
}

// Collections are kept short in the first cases of a search, so many.
const youth = 36

// usualExtra is the mean length beyond the minimum, at each depth of nesting.
var usualExtra = [...]float64{5, 4, 2, 1, 0.5}

// Sequence starts a collection of lo to hi elements. A scalar element needs no span.
func (l *Locked) Sequence(label uint64, lo, hi int, scalar bool) Sequence {
	s := l.stream()
	extra := min(float64(hi-lo), usualExtra[min(int(s.nesting), len(usualExtra)-1)])
	q := Sequence{s: s, label: label, spans: !scalar, varies: lo < hi, lo: lo, hi: hi, more: extra / (extra + 1), outer: s.level}
	q.want = s.stretch(lo, hi)
	// This narrows later draws, so it must not depend on Case.Age, which a replay lacks.
	s.stretched = s.stretched || q.want > lo
	s.nesting++
	s.open(label)
	return q
}

// Sequence is [Locked.Sequence].
func (s *Stream) Sequence(label uint64, lo, hi int, scalar bool) Sequence {
	return With(s, func(l *Locked) Sequence { return l.Sequence(label, lo, hi, scalar) })
}

// Stretch returns how far the plan wants something to grow that usually stays near lo.
func (s *Stream) Stretch(lo, hi int) int {
	s.lock()
	defer s.mu.Unlock()
	return min(s.stretch(lo, hi), lo+s.c.reach())
}

// reach is how far a plan may lengthen a collection.
func (c *Case) reach() int {
	if c.Age == 0 {
		return 0
	}
	return 1 << min(c.Age/2, 30)
}

// stretch leaves whatever is inside a long collection short, lest sizes multiply.
func (s *Stream) stretch(lo, hi int) int {
	if s.stretched {
		return lo
	}
	length, picked := s.plan.Length(lo, hi, maxStretch)
	if !picked {
		return lo
	}
	return length
}

// More reports whether to draw another element. After false, call [Sequence.End].
func (q *Sequence) More() bool { return With(q.s, func(l *Locked) bool { return l.More(q) }) }

// More is [Sequence.More].
func (l *Locked) More(q *Sequence) bool {
	s := q.s
	if s.tape != nil && s.tape.Exhausted() {
		s.refuse()
	}
	if q.inSpan {
		s.close(false)
	}
	if q.inSpan = q.spans; q.spans {
		q.element = s.mark()
		s.open(q.label + 1)
	}
	more := q.count < q.hi
	if q.varies {
		// The engine lets whether a boolean is forced differ in a replay, unlike its bounds.
		extra, young := q.count-q.lo, 0 < s.c.Age && s.c.Age < youth && !s.plan.Settled()
		if young && extra > 1+s.c.Age/12 {
			more = false
		}
		forced := !more || extra < 0 || q.count < q.want && extra < s.c.reach() && s.choices < MaxChoices*3/4
		more = s.more(q.more, more, forced)
	}
	if more {
		q.count++
	}
	return more
}

// End completes the collection. If it is empty, it draws whether it is nil, which is simpler.
func (q *Sequence) End() (isNil bool) { return With(q.s, func(l *Locked) bool { return l.End(q) }) }

// End is [Sequence.End].
func (l *Locked) End(q *Sequence) (isNil bool) {
	if q.inSpan {
		q.s.close(false)
	}
	isNil = q.count == 0 && l.Nil(true, 0)
	q.end()
	return isNil
}

// Nil draws whether a collection of n elements is nil. It records a choice for one that has
// elements too: unlike in a [Sequence], the empty one would else take more choices, and
// count as less simple.
func (l *Locked) Nil(mayBeEmpty bool, n int) bool {
	return mayBeEmpty && !l.stream().boolean(0.5, false, n > 0) && n == 0
}

func (q *Sequence) end() {
	for q.s.spans > q.outer.spans {
		q.s.close(false)
	}
	q.s.nesting, q.s.stretched = q.outer.nesting, q.outer.stretched
}

// KeepIf discards the last element unless keep, which it returns. That needs spans. If too
// many in a row are discarded, the collection ends, or the case is rejected if it is too short.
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
	switch {
	case q.count < q.lo && q.misses > patience*min(q.count, 100):
		q.s.Reject("a collection that could not find enough distinct elements")
	case q.count >= q.lo && q.misses > patience:
		q.hi = q.count
	}
}

// Loop calls body from lo to hi times, or until it returns false. An outermost loop's
// count is a value of the case, like a draw.
func (s *Stream) Loop(label uint64, lo, hi int, body func(int) bool) {
	more, entry := (func(int) bool)(nil), -1
	if !s.Generating() {
		if count, scripted := nextScripted[int](s); scripted {
			more = func(i int) bool { return i < count }
		}
		entry = s.addLoop()
	}
	if more == nil {
		q := s.Sequence(label, lo, hi, false)
		more = func(int) bool { return q.More() }
		defer s.leaveLoop(&q)
	}
	for i := 0; more(i); i++ {
		if entry >= 0 {
			s.lock()
			journal.Set(&s.entries[entry], i+1)
			s.mu.Unlock()
		}
		if !body(i) {
			return
		}
	}
}

func (s *Stream) leaveLoop(q *Sequence) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.halt == running {
		q.end()
	}
}

func (s *Stream) addLoop() int {
	e := journal.Entry{Kind: journal.Loop}
	journal.Set(&e, 0)
	if s.c.Capture {
		if e.Site = stack.Caller(); s != &s.c.Root {
			s.c.Unspellable()
		}
	}
	s.lock()
	defer s.mu.Unlock()
	s.add(e)
	return len(s.entries) - 1
}
