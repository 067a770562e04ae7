package unseen

import (
	"time"

	"pgregory.net/rapid"

	"github.com/purehegel/purehegel/bench/internal/both"
	"github.com/purehegel/purehegel/hegel/gen"
)

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func dateBugs() []bug {
	first, last := date(1970, 1, 1), date(2099, 12, 31)
	days := both.Pair(gen.Date().Min(first).Max(last),
		rapid.Map(rapid.IntRange(0, int(last.Sub(first).Hours()/24)), func(n int) time.Time { return first.AddDate(0, 0, n) }))
	return []bug{
		newBug("leap year of 53 weeks", days.Draw,
			func(day time.Time) bool {
				year, week := isoWeek(day)
				wantYear, wantWeek := day.ISOWeek()
				return year == wantYear && week == wantWeek
			},
			date(2020, 12, 31),
			fix{"== time.Thursday {", "== time.Thursday || time.Date(year, 12, 31, 0, 0, 0, 0, time.UTC).Weekday() == time.Thursday {"}),
		newBug2("whole weeks from a weekend", days, both.Range(1, 365),
			func(day time.Time, n int) bool { return !isWeekend(addWorkdays(day, n)) },
			date(2024, 6, 1), 5, fix{"weeks := n / 5", "weeks := (n - 1) / 5"}),
	}
}
