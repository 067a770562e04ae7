package gosrc

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"time"
)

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

func (s *snapshot) duration(d time.Duration, at slot) *node {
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

// enumerated returns the constant's name if v is from first to last, or else nil.
func (s *snapshot) enumerated(v reflect.Value, first, last int64, name fmt.Stringer) *node {
	if v.Int() < first || v.Int() > last {
		return nil
	}
	return text(s.std("time", name.String()))
}

func (s *snapshot) time(v reflect.Value) *node {
	t, place := readTime(v), readTimeLocation(v)
	zone := s.location(place)
	if date, ok := s.date(t, zone); ok && !place.lost {
		return text(date)
	}
	// Where the clock shows a time twice, Date may choose the other instant.
	if date, ok := s.date(t.UTC(), s.std("time", "UTC")); ok {
		return textf("%s.In(%s)", date, zone)
	}
	return textf("%s(%d, %d).In(%s)", s.std("time", "Unix"), t.Unix(), t.Nanosecond(), zone)
}

// date returns a call of time.Date, and whether it gives t.
func (s *snapshot) date(t time.Time, zone string) (string, bool) {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	call := fmt.Sprintf("%s(%d, %s, %d, %d, %d, %d, %d, %s)",
		s.std("time", "Date"), year, s.std("time", month.String()), day, hour, minute, second, t.Nanosecond(), zone)
	return call, time.Date(year, month, day, hour, minute, second, t.Nanosecond(), t.Location()).Equal(t)
}

// A location is a time zone as far as it could be read.
type location struct {
	zone *time.Location // UTC if lost
	name string
	lost bool // it could be neither reached nor loaded by name
}

func (s *snapshot) location(l location) string {
	switch {
	case l.zone == time.UTC && !l.lost:
		return s.std("time", "UTC")
	case l.zone == time.Local:
		return s.std("time", "Local")
	}
	s.pointers++
	loaded := loadZone(l.name)
	if abbreviation, offset, fixed := fixedOffset(l.zone); fixed && !l.lost && (abbreviation == l.name || loaded == nil) {
		s.inexact = s.inexact || abbreviation != l.name
		return fmt.Sprintf("%s(%s, %d)", s.std("time", "FixedZone"), quote(abbreviation), offset)
	}
	if loaded == nil {
		s.inexact = true
		return fmt.Sprintf("&%s{ %s }", s.std("time", "Location"), comment(l.name))
	}
	return fmt.Sprintf("func() *%s { l, _ := %s(%s); return l }()",
		s.std("time", "Location"), s.std("time", "LoadLocation"), quote(l.name))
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
