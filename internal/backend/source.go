package backend

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choice"
)

// A mode is what a run is for. It decides which engine call answers a request.
type mode uint8

const (
	generating mode = iota
	shrinking
	sampling // one choice of layout 1, from a seed
	format1  // a stored case, which starts with four bytes that are no choice of the property
)

// A Source is the engine as a [choice.Source], for one goroutine of one case.
type Source struct {
	ctx  *ffi.Context
	tc   ffi.TestCase
	mode mode
	// marks is whether a choice of the role More is drawn as one byte or none. Most of the
	// engine's shrinking goes into flipping booleans and trying random choices after them.
	// That does not pay for these choices, and it leaves bytes alone, so a case with marks
	// shrinks in half the executions.
	marks bool
	drew  bool
	calls int // how many draws have succeeded, as a token of format 1 counts them

	// lastText is the generator for lastKey.
	lastKey  textKey
	lastText *stringGenerator

	root  *Source
	mu    sync.Mutex // guards owned, in the root
	owned []func()   // frees the handles of the case
}

// own has free called when the case is complete.
func (s *Source) own(free func()) {
	s.root.mu.Lock()
	defer s.root.mu.Unlock()
	s.root.owned = append(s.root.owned, free)
}

// freeOwned needs no lock, because the case has ended and makes no more calls.
func (s *Source) freeOwned() {
	for _, free := range s.owned {
		free()
	}
	s.owned = nil
}

// check counts an engine call, and translates its error.
func (s *Source) check(err error) error {
	s.drew = true
	if err != nil {
		return translate(err)
	}
	s.calls++
	return nil
}

func translate(err error) error {
	switch {
	case errors.Is(err, ffi.ErrStopTest):
		return choice.ErrOverrun
	case errors.Is(err, ffi.ErrAssume):
		return choice.ErrRejected
	default:
		return err
	}
}

// Choose implements [choice.Source].
func (s *Source) Choose(r *choice.Request, _ []choice.Choice) (c choice.Choice, err error) {
	switch r.Kind {
	case choice.Boolean:
		// A new case is kept as our own record, so the engine need not hear of a choice that is already made.
		if s.mode == generating && (r.Forced || r.Role == choice.Tuning && r.Probability <= choice.Negligible) {
			return choice.OfBool(r.Forced && r.Value != 0), nil
		}
		var b bool
		b, err = s.boolean(r)
		c = choice.OfBool(b)
	case choice.Integer:
		var bits uint64
		bits, err = s.integer(r)
		c = r.Integer(bits)
	case choice.Big:
		c, err = s.big(r.Bigs)
	case choice.Float:
		c, err = s.float(&r.Floats)
	case choice.Bytes:
		var data []byte
		data, err = s.ctx.GenerateBytes(s.tc, r.Min, engineLength(r.Max))
		c = choice.Choice{Kind: choice.Bytes, Data: unsafe.String(unsafe.SliceData(data), len(data))} // Nothing else holds data.
	default:
		var text string
		text, err = s.text(r)
		c = choice.OfText(text)
	}
	return c, s.check(err)
}

func (s *Source) boolean(r *choice.Request) (bool, error) {
	if r.Role != choice.More || !s.marks && s.mode != shrinking {
		return s.ctx.GenerateBoolean(s.tc, r.Probability, r.Value != 0, r.Forced)
	}
	lo, hi := uint64(0), uint64(1)
	if r.Forced {
		lo, hi = r.Value, r.Value
	}
	mark, err := s.ctx.GenerateBytes(s.tc, lo, hi)
	return len(mark) > 0, err
}

func (s *Source) integer(r *choice.Request) (uint64, error) {
	switch {
	case r.Role >= choice.Date:
		offset, err := s.calendar(r)
		return uint64(offset), err
	case r.Weights != nil && s.mode == generating:
		return s.weighted(r.Weights)
	case r.Signed || int64(r.Max) >= 0:
		n, err := s.ctx.GenerateInteger(s.tc, int64(r.Min), int64(r.Max))
		return uint64(n), err
	default:
		return s.ctx.GenerateUnsigned(s.tc, r.Min, r.Max)
	}
}

// weighted picks an index by booleans, because the engine's integers are not uniform but
// its booleans keep to their probability.
func (s *Source) weighted(weights []float64) (uint64, error) {
	first, end := 0, len(weights)
	for end-first > 1 {
		middle := (first + end) / 2
		lower, upper := sum(weights[first:middle]), sum(weights[middle:end])
		isUpper, err := s.ctx.GenerateBoolean(s.tc, upper/(lower+upper), false, false)
		if err != nil {
			return 0, err
		}
		if isUpper {
			first = middle
		} else {
			end = middle
		}
	}
	return uint64(first), nil
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (s *Source) big(bounds *choice.BigRange) (choice.Choice, error) {
	data := make([]byte, bounds.Size())
	_, err := s.ctx.GenerateIntegerBig(s.tc, choice.EncodeBig(bounds.Min, len(data)), choice.EncodeBig(bounds.Max, len(data)), data)
	return choice.OfBig(choice.DecodeBig(data)), err
}

func (s *Source) float(f *choice.FloatRange) (choice.Choice, error) {
	x, err := s.ctx.GenerateFloat(s.tc, ffi.FloatSpec{
		Width: uint32(f.Width), Min: f.Min, Max: f.Max, NaN: f.NaN, Infinity: f.Infinite, Smallest: f.Smallest(),
	})
	return choice.OfFloat(x), err
}

// calendar draws a date or a time of day by value, and returns its offset from r.Base. The
// engine records that same offset, so a record converts without knowing of calendars.
func (s *Source) calendar(r *choice.Request) (int64, error) {
	const secondsInDay = 24 * 60 * 60
	lo, hi := r.Base+int64(r.Min), r.Base+int64(r.Max)
	if r.Role == choice.Date {
		date := func(days int64) ffi.Date {
			year, month, day := time.Unix(days*secondsInDay, 0).UTC().Date()
			return ffi.Date{Year: int32(year), Month: uint8(month), Day: uint8(day)}
		}
		d, err := s.ctx.GenerateDate(s.tc, date(lo), date(hi))
		return time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC).Unix()/secondsInDay - r.Base, err
	}
	clock := func(nanoseconds int64) ffi.Time {
		hour, minute, second := time.Unix(0, nanoseconds).UTC().Clock()
		return ffi.Time{Hour: uint8(hour), Minute: uint8(minute), Second: uint8(second), Nanosecond: uint32(nanoseconds % 1e9)}
	}
	var drawn ffi.DateTime
	var err error
	if r.Role == choice.ClockOfDate && s.mode >= sampling {
		day := ffi.Date{Year: 2000, Month: 1, Day: 1} // The choices are the same for any single day.
		drawn, err = s.ctx.GenerateDatetime(s.tc, ffi.DateTime{Date: day, Time: clock(lo)}, ffi.DateTime{Date: day, Time: clock(hi)})
	} else {
		drawn.Time, err = s.ctx.GenerateTime(s.tc, clock(lo), clock(hi))
	}
	t := drawn.Time
	return ((int64(t.Hour)*60+int64(t.Minute))*60+int64(t.Second))*1e9 + int64(t.Nanosecond) - r.Base, err
}

// StartSpan implements [choice.Source]. Whatever stops a span call stops the next draw
// too, so its error needs no check.
func (s *Source) StartSpan(label uint64) { _ = s.ctx.Queue().StartSpan(s.tc, label) }

// StopSpan implements [choice.Source].
func (s *Source) StopSpan(discard bool) { _ = s.ctx.Queue().StopSpan(s.tc, discard) }

// Fork implements [choice.Source].
func (s *Source) Fork() (choice.Source, error) { return s.fork() }

func (s *Source) fork() (*Source, error) {
	tc, err := s.ctx.TestCaseClone(s.tc)
	if err := s.check(err); err != nil {
		return nil, err
	}
	fork := &Source{ctx: ffi.NewContext(), tc: tc, mode: s.mode, marks: s.marks, root: s.root}
	s.own(func() {
		// A free fails only for a bad handle.
		_ = fork.ctx.Queue().TestCaseFree(tc)
		_ = fork.ctx.Free()
	})
	return fork, nil
}
