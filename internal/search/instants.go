package search

import "time"

// instants makes the times of a case.
type instants struct {
	*style
	earlier []time.Time
}

func (g *instants) begin() { g.earlier = g.earlier[:0] }

func (g *instants) next(lo, hi time.Time) time.Time {
	v := g.aim(lo, hi)
	if v.Before(lo) || v.After(hi) {
		v = g.uniform(lo, hi)
	}
	g.earlier = append(g.earlier, v)
	return v
}

// aim proposes a time, which may be out of range.
func (g *instants) aim(lo, hi time.Time) time.Time {
	switch {
	case g.retries > 0:
		return g.uniform(lo, hi)
	case g.sweep >= 0 && g.sweep < 2*instantLandmarks:
		return g.landmark(lo, hi, (g.sweep+len(g.earlier)*(g.sweep/instantLandmarks))%instantLandmarks)
	case len(g.earlier) > 0 && g.sixteenths(max(g.reuse, 4)):
		return pick(g.style, g.earlier).Add(g.offset())
	case g.oneIn(2):
		return g.landmark(lo, hi, g.below(instantLandmarks)).Add(g.offset())
	default:
		return g.ordinary(lo, hi).Truncate(pick(g.style, []time.Duration{1, 1, time.Millisecond, time.Second, time.Hour, 24 * time.Hour}))
	}
}

func (g *instants) uniform(lo, hi time.Time) time.Time {
	seconds := uint64(hi.Unix() - lo.Unix())
	if seconds < 2 {
		return lo.Add(time.Duration(g.upTo(uint64(hi.Sub(lo)))))
	}
	return time.Unix(lo.Unix()+int64(g.upTo(seconds-1)), int64(lo.Nanosecond()+g.below(1e9))).UTC()
}

// ordinary returns a time in range, and mostly one from the years that programs meet.
func (g *instants) ordinary(lo, hi time.Time) time.Time {
	from, to := utc(1960, 1, 1), utc(2070, 1, 1)
	if lo.Before(from) && hi.After(to) && !g.oneIn(3) {
		return g.uniform(from, to)
	}
	return g.uniform(lo, hi)
}

// offset returns 0, or a whole or random number of some unit of time in either direction.
func (g *instants) offset() time.Duration {
	unit := pick(g.style, []time.Duration{0, 0, 1, time.Second, time.Minute, time.Hour, 24 * time.Hour, 24 * time.Hour, 30 * 24 * time.Hour})
	if g.oneIn(2) {
		unit = time.Duration(g.upTo(uint64(2 * unit)))
	}
	if g.oneIn(2) {
		return -unit
	}
	return unit
}

func utc(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

const instantLandmarks = 15

// landmark returns a time at which programs often go wrong. It may be out of range.
func (g *instants) landmark(lo, hi time.Time, i int) time.Time {
	near := g.ordinary(lo, hi)
	year, month := near.Year(), near.Month()
	switch i {
	case 0:
		return lo
	case 1:
		return hi
	case 2:
		return time.Time{}
	case 3:
		return time.Unix(0, 0).UTC()
	case 4, 5:
		return g.leapDay(lo, hi, near)
	case 6:
		return utc(year, 1, 1)
	case 7:
		return utc(year+1, 1, 1).Add(-1)
	case 8:
		return utc(year, month+1, 1).Add(-1)
	case 9:
		return utc(year, month, 28+g.below(5))
	case 10:
		return utc(year, 12, 29+g.below(6)) // In these days, the year of the ISO week may be another.
	case 11:
		return lo.Add(1)
	case 12:
		return hi.Add(-1)
	case 13:
		// These are the limits of seconds in 32 bits, and of nanoseconds in 64.
		return pick(g.style, []time.Time{time.Unix(1<<31, 0), time.Unix(-1<<31, 0), time.Unix(1<<32, 0), time.Unix(0, 1<<63-1), time.Unix(0, -1<<63)}).UTC()
	default:
		return utc(year/100*100, 3, 1).Add(-1) // Most centuries do not start with a leap year.
	}
}

// leapDay returns a time on a 29 February close to near, which is in range if one there is.
func (g *instants) leapDay(lo, hi, near time.Time) (v time.Time) {
	for _, years := range [...]int{0, 4, -4, 8} {
		v = utc(near.Year()/4*4+years, 2, 29).Add(near.Sub(near.Truncate(24 * time.Hour)))
		if v.Day() == 29 && !v.Before(lo) && !v.After(hi) {
			break
		}
	}
	return v
}
