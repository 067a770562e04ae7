package backend

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choice"
)

// Each of these ranges is a valid one of integers. The engine can refuse it only if it is given
// the bounds as dates or as times of day.
func TestDatesAndTimesAreDrawnByValue(t *testing.T) {
	const daysInTwoMillionYears = 730_000_000
	for _, c := range []struct {
		mode    mode
		request choice.Request
		want    string
	}{
		{generating, signed(choice.Date, 0, 0, daysInTwoMillionYears), "not a valid date"},
		{shrinking, signed(choice.Date, 0, 0, daysInTwoMillionYears), "not a valid date"},
		{generating, signed(choice.Clock, int64(23*time.Hour), 0, int64(2*time.Hour)), "generate_time requires"},
		{generating, signed(choice.ClockOfDate, int64(23*time.Hour), 0, int64(2*time.Hour)), "generate_time requires"},
		{format1, signed(choice.ClockOfDate, int64(23*time.Hour), 0, int64(2*time.Hour)), "generate_datetime requires"},
	} {
		var asInteger, byValue error
		err := newSession(t).drive(plan{cases: 1, phases: ffi.PhaseGenerate, mode: c.mode}, func(source *Source) Status {
			plain := c.request
			plain.Role = choice.Value
			_, asInteger = source.Choose(&plain, nil)
			_, byValue = source.Choose(&c.request, nil)
			return Stop
		})
		check(t, errors.Join(err, asInteger))
		if byValue == nil || !strings.Contains(byValue.Error(), c.want) {
			t.Errorf("role %d in mode %d: got %v, want an error with %q", c.request.Role, c.mode, byValue, c.want)
		}
	}
}
