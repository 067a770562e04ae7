package gen

import (
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

const day = 24 * time.Hour

// A TimeGen generates instants or dates.
type TimeGen struct {
	lo, hi       time.Time
	hasLo, hasHi bool
	wholeDays    bool
	zones        Generator[*time.Location]
	bad          *draw.Misuse
}

// Time generates instants in UTC, to the nanosecond, in the years 1 to 9999 unless a bound
// lies beyond. The simplest is the start of 1 January 2000, or else the earliest allowed
// instant of the nearest allowed day.
func Time() TimeGen { return TimeGen{} }

// Date is [Time] for midnights in UTC. 29 February and the ends of years turn up.
func Date() TimeGen { return TimeGen{wholeDays: true} }

// Min sets the earliest instant.
func (g TimeGen) Min(lo time.Time) TimeGen {
	g.lo, g.hasLo = lo, true
	return g.checked()
}

// Max sets the latest instant.
func (g TimeGen) Max(hi time.Time) TimeGen {
	g.hi, g.hasHi = hi, true
	return g.checked()
}

// In puts each instant in a zone from zones, such as [Zone] or Just(time.Local). For
// [Time], a third to a half are then at or near a change of that zone's clocks. A [Date]
// is still midnight in UTC, not in its zone.
func (g TimeGen) In(zones Generator[*time.Location]) TimeGen {
	g.zones = nonNil("In", zones)
	return g
}

// The engine's calendar ends with these years.
const lastYear = 999_999

var (
	firstInstant = time.Time{}
	lastInstant  = time.Date(9999, 12, 31, 23, 59, 59, 999_999_999, time.UTC)
)

func (g TimeGen) bounds() (lo, hi time.Time) {
	lo, hi = firstInstant, lastInstant
	if g.hasLo {
		lo = g.lo.UTC()
		if lo.After(hi) {
			hi = lastInstant.AddDate(lastYear-9999, 0, 0)
		}
	}
	if g.hasHi {
		hi = g.hi.UTC()
		if !g.hasLo && hi.Before(lo) {
			lo = firstInstant.AddDate(-lastYear-1, 0, 0)
		}
	}
	if g.wholeDays {
		lo, hi = lo.Add(day-1).Truncate(day), hi.Truncate(day)
	}
	return lo, hi
}

func (g TimeGen) checked() TimeGen {
	switch lo, hi := g.bounds(); {
	case max(lo.Year(), hi.Year()) > lastYear || min(lo.Year(), hi.Year()) < -lastYear:
		g.bad = draw.Misusef("the range from %v to %v is past the engine's limit: years must be within ±%d", lo, hi, lastYear)
	case lo.After(hi) && g.wholeDays:
		g.bad = draw.Misusef("no midnight in UTC lies from %v to %v: widen the range, or give bounds in UTC", g.lo, g.hi)
	case lo.After(hi):
		g.bad = emptyRange(lo, hi)
	default:
		g.bad = nil
	}
	return g
}

// Draw returns a value for the case t.
func (g TimeGen) Draw(t *hegel.T) time.Time { return drawn(t, g) }

func (g TimeGen) draw(t *hegel.T) time.Time {
	s := draw.Of(t)
	s.Misuse(g.bad)
	lo, hi := g.bounds()
	if g.zones == nil {
		return instant(s, lo, hi, g.wholeDays)
	}
	return within(t, spanParts, func(s *draw.Stream) time.Time {
		zone := g.zones.draw(t)
		if zone == nil {
			s.Misusef("the generator given to In made a nil zone")
		}
		v := instant(s, lo, hi, g.wholeDays).In(zone)
		if g.wholeDays {
			return v
		}
		if near := nearClockChange(s, v); !near.Before(lo) && !near.After(hi) {
			return near
		}
		return v
	})
}

// A calendar draws a time in parts: its month, day, hour, second and nanosecond. Each part shrinks
// by itself, so that a time shrinks to a round one.
type calendar struct {
	s *draw.Stream
	// want is the time that a planner has decided on, if planned is true.
	want    time.Time
	planned bool
}

func newCalendar(s *draw.Stream, lo, hi time.Time) calendar {
	c := calendar{s: s}
	c.planned = s.Plan(func(p choice.Planner) { c.want = p.Instant(lo, hi) })
	return c
}

// part draws a number from lo to hi. For a date or a clock, that is an offset from base.
func (c calendar) part(role choice.Role, base, lo, hi, want int64) int64 {
	return base + int64(c.s.Choose(choice.Request{
		Kind: choice.Integer, Role: role, Signed: true, Base: base, Min: uint64(lo - base), Max: uint64(hi - base),
		Planned: c.planned, Value: uint64(want - base),
	}).Bits)
}

func instant(s *draw.Stream, lo, hi time.Time, wholeDays bool) time.Time {
	c := newCalendar(s, lo, hi)
	s.Open(label[time.Time](spanParts))
	v := c.date(lo, hi)
	if !wholeDays {
		v = v.Add(c.clock(choice.ClockOfDate, later(lo, v).Sub(v), earlier(hi, v.Add(day-1)).Sub(v)))
	}
	s.Close()
	return v
}

// date draws the start of a day, from that of lo to that of hi.
func (c calendar) date(lo, hi time.Time) time.Time {
	months := func(v time.Time) int64 {
		year, month, _ := v.Date()
		return int64(year-2000)*12 + int64(month-1)
	}
	const secondsInDay = int64(day / time.Second)
	days := func(v time.Time) int64 { return v.Truncate(day).Unix() / secondsInDay }
	month := time.Month(1 + c.part(choice.Value, 0, months(lo), months(hi), months(c.want)))
	first := days(later(lo, time.Date(2000, month, 1, 0, 0, 0, 0, time.UTC)))
	last := days(earlier(hi, time.Date(2000, month+1, 0, 0, 0, 0, 0, time.UTC)))
	// The engine counts days from the one that is nearest 1 January 2000.
	base := first
	if month < 1 {
		base = last
	}
	return time.Unix(secondsInDay*c.part(choice.Date, base, first, last, days(c.want)), 0).UTC()
}

// clock draws a time since midnight, from lo to hi.
func (c calendar) clock(role choice.Role, lo, hi time.Duration) time.Duration {
	var start time.Duration
	want := c.want.Sub(c.want.Truncate(day))
	for _, unit := range [...]time.Duration{time.Hour, time.Second} {
		start += unit * time.Duration(c.part(choice.Value, 0, int64((lo-start)/unit), int64((hi-start)/unit), int64((want-start)/unit)))
		lo, hi = max(lo, start), min(hi, start+unit-1)
	}
	return time.Duration(c.part(role, int64(lo), int64(lo), int64(hi), int64(want)))
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// A TimeOfDayGen generates times of day.
type TimeOfDayGen struct{ bounds IntGen[time.Duration] }

// TimeOfDay generates times since midnight, of less than 24 hours. The simplest is the
// earliest.
func TimeOfDay() TimeOfDayGen { return TimeOfDayGen{Range(0, day-1)} }

// Min sets the earliest time.
func (g TimeOfDayGen) Min(lo time.Duration) TimeOfDayGen { return timesOfDay(g.bounds.Min(lo)) }

// Max sets the latest time.
func (g TimeOfDayGen) Max(hi time.Duration) TimeOfDayGen { return timesOfDay(g.bounds.Max(hi)) }

func timesOfDay(bounds IntGen[time.Duration]) TimeOfDayGen {
	if bounds.lo < 0 || bounds.hi >= day {
		bounds.bad = draw.Misusef("the range from %v to %v is not within a day: it must be from 0 to less than 24h", bounds.lo, bounds.hi)
	}
	return TimeOfDayGen{bounds}
}

// Draw returns a value for the case t.
func (g TimeOfDayGen) Draw(t *hegel.T) time.Duration { return drawn(t, g) }

func (g TimeOfDayGen) draw(t *hegel.T) time.Duration {
	s := draw.Of(t)
	s.Misuse(g.bounds.bad)
	lo, hi := g.bounds.lo, g.bounds.hi
	return newCalendar(s, firstInstant.Add(lo), firstInstant.Add(hi)).clock(choice.Clock, lo, hi)
}
