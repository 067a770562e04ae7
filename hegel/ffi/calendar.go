package ffi

// A Date is a day of the proleptic Gregorian calendar, in the years ±999999.
type Date struct {
	Year       int32
	Month, Day uint8
}

// A Time is a time of day.
type Time struct {
	Hour, Minute, Second uint8
	Nanosecond           uint32
}

// A DateTime has no zone.
type DateTime struct {
	Date Date
	Time Time
}

// These structs are passed as the words that C lays them out in, since purego
// ignores their padding.

type dateTimeWords struct{ date, time uint64 }

func (d Date) word() uint64 {
	return uint64(uint32(d.Year)) | uint64(d.Month)<<32 | uint64(d.Day)<<40
}

func (t Time) word() uint64 {
	return uint64(t.Hour) | uint64(t.Minute)<<8 | uint64(t.Second)<<16 | uint64(t.Nanosecond)<<32
}

func (d DateTime) words() dateTimeWords { return dateTimeWords{d.Date.word(), d.Time.word()} }

var (
	generateDate     = declare[func(context, TestCase, uint64, uint64, *Date) Code]("generate_date")
	generateTime     = declare[func(context, TestCase, uint64, uint64, *Time) Code]("generate_time")
	generateDatetime = declare[func(context, TestCase, dateTimeWords, dateTimeWords, *DateTime) Code]("generate_datetime")
)

// GenerateDate draws from lo to hi inclusive. The simplest is nearest 1 January 2000.
func (c *Context) GenerateDate(tc TestCase, lo, hi Date) (Date, error) {
	return read[Date](c, call4(c, generateDate, tc, lo.word(), hi.word(), out[Date](c)))
}

// GenerateTime draws from lo to hi inclusive. The simplest is lo.
func (c *Context) GenerateTime(tc TestCase, lo, hi Time) (Time, error) {
	return read[Time](c, call4(c, generateTime, tc, lo.word(), hi.word(), out[Time](c)))
}

// GenerateDatetime draws from lo to hi inclusive. The simplest is nearest 1 January 2000.
func (c *Context) GenerateDatetime(tc TestCase, lo, hi DateTime) (DateTime, error) {
	return read[DateTime](c, call4(c, generateDatetime, tc, lo.words(), hi.words(), out[DateTime](c)))
}
