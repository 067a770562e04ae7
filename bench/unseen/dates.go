package unseen

import "time"

func weeksIn(year int) int {
	if time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC).Weekday() == time.Thursday {
		return 53
	}
	return 52
}

func isoWeek(day time.Time) (year, week int) {
	weekday := (int(day.Weekday())+6)%7 + 1
	year, week = day.Year(), (day.YearDay()-weekday+10)/7
	switch {
	case week < 1:
		return year - 1, weeksIn(year - 1)
	case week > weeksIn(year):
		return year + 1, 1
	}
	return year, week
}

func isWeekend(day time.Time) bool {
	return day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
}

func addWorkdays(day time.Time, n int) time.Time {
	weeks := n / 5
	day = day.AddDate(0, 0, 7*weeks)
	for left := n - 5*weeks; left > 0; {
		if day = day.AddDate(0, 0, 1); !isWeekend(day) {
			left--
		}
	}
	return day
}
