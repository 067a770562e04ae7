package gen

import (
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/internal/cache"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
)

// zoneNames is part of the format of saved failures: add only at its end.
var zoneNames = [...]string{
	"UTC", "America/New_York", "Europe/London", "Europe/Berlin", "America/Los_Angeles", "Asia/Tokyo",
	"Australia/Sydney",    // summer in January
	"Asia/Kolkata",        // +05:30
	"Asia/Kathmandu",      // +05:45
	"America/St_Johns",    // -03:30
	"Australia/Lord_Howe", // changes by half an hour
	"Antarctica/Troll",    // changes by two hours
	"America/Sao_Paulo",   // skipped midnight
	"America/Havana",      // repeats midnight
	"Europe/Dublin",       // negative daylight saving
	"Africa/Casablanca",   // changes for Ramadan
	"Pacific/Apia",        // skipped 30 December 2011
	"Pacific/Kiritimati",  // +14:00
	"Pacific/Chatham",     // +12:45
	"Africa/Monrovia",     // -00:44:30 until 1972
	"Etc/GMT+12",
}

var zones cache.Map[string, *time.Location]

// Zone generates time zones that break programs: with daylight saving, odd offsets, and
// skipped midnights and days. It needs the system's zone database, or an import of
// [time/tzdata]. The simplest is UTC.
func Zone() Generator[*time.Location] {
	return function[*time.Location](func(t *hegel.T) *time.Location {
		s := draw.Of(t)
		zone, err := zones.Get(zoneNames[s.Index(choice.Value, len(zoneNames))], time.LoadLocation)
		if err != nil {
			s.Misusef("Zone has no zone database (%v): import _ \"time/tzdata\" in the test", err)
		}
		return zone
	})
}

// Location is [time.LoadLocation] for a name that is known to be right. It panics if there is no such
// zone. A report uses it to write a time on one line.
func Location(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil {
		panic("gen.Location: " + err.Error() + `; if the system has no zone database, import _ "time/tzdata"`)
	}
	return zone
}

var (
	// changeOffsets are distances from a change of the clocks. They are part of the format of saved failures.
	changeOffsets = [...]time.Duration{0, -1, time.Second, -time.Second, 30 * time.Minute, -30 * time.Minute, time.Hour, -time.Hour, 12 * time.Hour, -12 * time.Hour}
	// changeWeights favours the first two, which are the two sides of the boundary itself.
	changeWeights = [len(changeOffsets)]float64{6, 6, 1, 1, 1, 1, 1, 1, 1, 1}
)

// nearClockChange may move v to the next change of its zone's clocks, or the last one.
func nearClockChange(s *draw.Stream, v time.Time) time.Time {
	move, offset := s.Bool(0.4), changeOffsets[s.Branch(len(changeOffsets), changeWeights[:], -1)]
	start, end := v.ZoneBounds()
	switch {
	case !move || start.IsZero() && end.IsZero():
		return v
	case end.IsZero():
		return start.Add(offset)
	default:
		return end.Add(offset)
	}
}
