package gosrc

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"time"
)

// This file writes the source for values of package time.

var durationUnits = []struct {
	length time.Duration
	name   string
}{
	{time.Hour, "Hour"},
	{time.Minute, "Minute"},
	{time.Second, "Second"},
	{time.Millisecond, "Millisecond"},
	{time.Microsecond, "Microsecond"},
	{time.Nanosecond, "Nanosecond"},
}

func durationSource(s *snapshot, d time.Duration, at slot) *node {
	if d == 0 {
		return s.constant(text("0"), reflect.TypeFor[time.Duration](), nil, at)
	}
	units := durationUnits
	for d%units[0].length != 0 {
		units = units[1:]
	}
	count, unit := int64(d/units[0].length), s.std("time", units[0].name)
	if count == 1 {
		return text(unit)
	}
	return text(strconv.FormatInt(count, 10) + " * " + unit)
}

// enumeratedSource returns the constant's name if v is from first to last, or else nil.
func enumeratedSource(s *snapshot, v reflect.Value, first, last int64, name fmt.Stringer) *node {
	if v.Int() < first || v.Int() > last {
		return nil
	}
	return text(s.std("time", name.String()))
}

func timeExpression(s *snapshot, v reflect.Value) expression {
	if hasMonotonicReading(v) {
		s.pointers++ // The source has no such reading, and == compares it.
	}
	t := readTime(v)
	zone := locationExpression(s, t.Location())
	return expression{instantSource(s, t, zone.source.line()), func() any {
		return t.Round(0).In(zone.evaluate().(*time.Location))
	}}
}

// instantSource returns the source for t, given the source for its zone.
func instantSource(s *snapshot, t time.Time, zone string) *node {
	if date, ok := dateSource(s, t, zone); ok {
		return text(date)
	}
	// Where the clock shows a time twice, Date may choose the other instant.
	if date, ok := dateSource(s, t.UTC(), s.std("time", "UTC")); ok {
		return textf("%s.In(%s)", date, zone)
	}
	return textf("%s(%d, %d).In(%s)", s.std("time", "Unix"), t.Unix(), t.Nanosecond(), zone)
}

// dateSource returns a call of time.Date, and whether it gives t.
func dateSource(s *snapshot, t time.Time, zone string) (string, bool) {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	call := fmt.Sprintf("%s(%d, %s, %d, %d, %d, %d, %d, %s)",
		s.std("time", "Date"), year, s.std("time", month.String()), day, hour, minute, second, t.Nanosecond(), zone)
	return call, time.Date(year, month, day, hour, minute, second, t.Nanosecond(), t.Location()).Equal(t)
}

func locationExpression(s *snapshot, zone *time.Location) expression {
	switch zone {
	case time.UTC:
		return fixed(s.std("time", "UTC"), time.UTC)
	case time.Local:
		return fixed(s.std("time", "Local"), time.Local)
	}
	s.pointers++
	name := zone.String()
	loaded := loadZone(name)
	if abbreviation, offset, isFixed := fixedOffset(zone); isFixed && (abbreviation == name || loaded == nil) {
		s.inexact = s.inexact || abbreviation != name
		source := textf("%s(%s, %d)", s.std("time", "FixedZone"), quote(abbreviation), offset)
		return expression{source, func() any { return time.FixedZone(abbreviation, offset) }}
	}
	if loaded == nil || !hasRulesOf(s, zone, loaded) {
		s.inexact = true
		return fixed(fmt.Sprintf("&%s{ %s }", s.std("time", "Location"), comment(name)), zone)
	}
	source := textf("%s(%s)", s.std("github.com/purehegel/purehegel/hegel/gen", "Location"), quote(name))
	return expression{source, func() any { return new(*loaded) }}
}

// hasRulesOf is [sameRules], worked out once for all the times in a zone.
func hasRulesOf(s *snapshot, zone, loaded *time.Location) bool {
	same, known := s.checkedZones[zone]
	if !known {
		same = sameRules(zone, loaded)
		put(&s.checkedZones, zone, same)
	}
	return same
}

// sameRules reports whether two zones agree at the start of each of their periods up to
// the year 2040. A zone that was made from other data may have the name of one in the database.
func sameRules(a, b *time.Location) bool {
	const lastYear = 2040
	for t := (time.Time{}); t.Year() < lastYear; {
		nameA, offsetA := t.In(a).Zone()
		nameB, offsetB := t.In(b).Zone()
		_, endA := t.In(a).ZoneBounds()
		_, endB := t.In(b).ZoneBounds()
		if nameA != nameB || offsetA != offsetB {
			return false
		}
		if endA.IsZero() || !endB.IsZero() && endB.Before(endA) {
			endA = endB
		}
		if !endA.After(t) {
			break
		}
		t = endA
	}
	return true
}

// fixedOffset returns a zone's first offset, and whether it never changes.
func fixedOffset(zone *time.Location) (abbreviation string, offset int, fixed bool) {
	t := time.Time{}.In(zone)
	abbreviation, offset = t.Zone()
	start, end := t.ZoneBounds()
	return abbreviation, offset, start.IsZero() && end.IsZero()
}

var loadedZones sync.Map

// loadZone returns the zone that the time zone database has under name, or nil.
func loadZone(name string) *time.Location {
	zone, ok := loadedZones.Load(name)
	if !ok {
		loaded, err := time.LoadLocation(name)
		if err != nil || loaded == time.UTC || loaded == time.Local {
			loaded = nil
		}
		zone, _ = loadedZones.LoadOrStore(name, loaded)
	}
	return zone.(*time.Location)
}
