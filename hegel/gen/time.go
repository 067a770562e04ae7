package gen

import (
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/ffi"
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
		if lo = g.lo.UTC(); lo.After(hi) {
			hi = lastInstant.AddDate(lastYear-9999, 0, 0)
		}
	}
	if g.hasHi {
		if hi = g.hi.UTC(); !g.hasLo && hi.Before(lo) {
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

// The engine's own days crowd around the year 2000, and its times around midnight. So the
// month, hour and second are integer draws, which can be steered, and the engine draws within them.

func instant(s *draw.Stream, lo, hi time.Time, wholeDays bool) time.Time {
	s.Open(label[time.Time](spanParts))
	v := date(s, lo, hi)
	if !wholeDays {
		from, to := second(s, later(lo, v), earlier(hi, v.Add(day-1)))
		v = v.Add(sinceMidnight(draw.Unguided(s, func(c *ffi.Context, tc ffi.TestCase) (ffi.DateTime, error) {
			return c.GenerateDatetime(tc, from, to)
		}).Time))
	}
	s.Close(false)
	return v
}

// date draws the start of a day from that of lo to that of hi.
func date(s *draw.Stream, lo, hi time.Time) time.Time {
	months := func(v time.Time) int64 {
		year, month, _ := v.Date()
		return int64(year-2000)*12 + int64(month-1)
	}
	month := time.Month(1 + s.Int(months(lo), months(hi)))
	from := later(lo, time.Date(2000, month, 1, 0, 0, 0, 0, time.UTC))
	to := earlier(hi, time.Date(2000, month+1, 0, 0, 0, 0, 0, time.UTC))
	d := draw.Unguided(s, func(c *ffi.Context, tc ffi.TestCase) (ffi.Date, error) {
		return c.GenerateDate(tc, dateTime(from).Date, dateTime(to).Date)
	})
	return time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC)
}

// second draws one second's part of the range from lo to hi, which lie in one day.
func second(s *draw.Stream, lo, hi time.Time) (from, to ffi.DateTime) {
	start := lo.Truncate(day)
	for _, unit := range [...]time.Duration{time.Hour, time.Second} {
		start = start.Add(unit * time.Duration(s.Int(int64(lo.Sub(start)/unit), int64(hi.Sub(start)/unit))))
		lo, hi = later(lo, start), earlier(hi, start.Add(unit-1))
	}
	return dateTime(lo), dateTime(hi)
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

func dateTime(v time.Time) ffi.DateTime {
	year, month, day := v.Date()
	hour, minute, second := v.Clock()
	return ffi.DateTime{
		Date: ffi.Date{Year: int32(year), Month: uint8(month), Day: uint8(day)},
		Time: ffi.Time{Hour: uint8(hour), Minute: uint8(minute), Second: uint8(second), Nanosecond: uint32(v.Nanosecond())},
	}
}

func sinceMidnight(v ffi.Time) time.Duration {
	return time.Duration(v.Hour)*time.Hour + time.Duration(v.Minute)*time.Minute +
		time.Duration(v.Second)*time.Second + time.Duration(v.Nanosecond)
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
	from, to := second(s, firstInstant.Add(g.bounds.lo), firstInstant.Add(g.bounds.hi))
	return sinceMidnight(draw.Unguided(s, func(c *ffi.Context, tc ffi.TestCase) (ffi.Time, error) {
		return c.GenerateTime(tc, from.Time, to.Time)
	}))
}
