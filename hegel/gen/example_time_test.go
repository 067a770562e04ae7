package gen_test

import (
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func ExampleTime() {
	printSmallestFailure(func(t *hegel.T) {
		expiry := gen.Time().Min(time.Unix(0, 0)).Draw(t)
		if expiry.Year() > 2099 {
			t.Fatal("the year needs more than two digits")
		}
	})
	// Output:
	// expiry := time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)
}

func ExampleDate() {
	start := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	days := gen.Date().Min(start).Max(start.AddDate(0, 3, 0))
	printSmallestFailure(func(t *hegel.T) {
		birthday := days.Draw(t)
		if birthday.AddDate(1, 0, 0).Day() != birthday.Day() {
			t.Fatal("next year has no such day")
		}
	})
	// Output:
	// birthday := time.Date(2024, time.February, 29, 0, 0, 0, 0, time.UTC)
}

func ExampleTimeOfDay() {
	printSmallestFailure(func(t *hegel.T) {
		start := gen.TimeOfDay().Draw(t)
		if start+8*time.Hour >= 24*time.Hour {
			t.Fatal("the shift ends on the next day")
		}
	})
	// Output:
	// start := 16 * time.Hour
}

func ExampleDuration() {
	printSmallestFailure(func(t *hegel.T) {
		timeout := gen.Duration().Draw(t)
		if timeout < 0 {
			t.Fatal("the timeout is negative")
		}
	})
	// Output:
	// timeout := -1 * time.Nanosecond
}

func ExampleZone() {
	printSmallestFailure(func(t *hegel.T) {
		zone := gen.Zone().Draw(t)
		noon := time.Date(2024, time.June, 1, 12, 0, 0, 0, zone)
		if noon.UTC().Minute() != 0 {
			t.Fatal("the offset is not whole hours")
		}
	})
	// Output:
	// zone := gen.Location("Asia/Kolkata")
}
