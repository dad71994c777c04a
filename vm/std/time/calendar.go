package time

import "strconv"

type Month int

const (
	January Month = 1 + iota
	February
	March
	April
	May
	June
	July
	August
	September
	October
	November
	December
)

type Weekday int

const (
	Sunday Weekday = iota
	Monday
	Tuesday
	Wednesday
	Thursday
	Friday
	Saturday
)

var monthNames = [...]string{
	"January", "February", "March", "April", "May", "June",
	"July", "August", "September", "October", "November", "December",
}

var weekdayNames = [...]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

func (m Month) String() string {
	if m < January || m > December {
		return "%!Month(" + strconv.FormatUint(uint64(m), 10) + ")"
	}
	return monthNames[m-January]
}

func (d Weekday) String() string {
	if d < Sunday || d > Saturday {
		return "%!Weekday(" + strconv.FormatUint(uint64(d), 10) + ")"
	}
	return weekdayNames[d]
}

// A dayNumber counts days from 1 January 1970. The conversions count years from 1 March, which puts the leap day last and
// gives every five months 153 days.
type dayNumber int64

const (
	daysPerCycle       = 146097 // 400 years
	marchOfYear0 int64 = -719468
)

// firstOf returns the first day of a month, which may lie outside the year.
func firstOf(year int, month Month) dayNumber {
	years, sinceMarch := floorDivide(int64(month-March), 12)
	cycles, y := floorDivide(int64(year)+years, 400)
	return dayNumber(marchOfYear0 + cycles*daysPerCycle + y*365 + y/4 - y/100 + (153*sinceMarch+2)/5)
}

func (n dayNumber) date() (year int, month Month, day int) {
	cycles, d := floorDivide(int64(n)-marchOfYear0, daysPerCycle)
	// Without its leap days, a cycle is years of 365.
	y := (d - d/1460 + d/36524 - d/(daysPerCycle-1)) / 365
	d -= y*365 + y/4 - y/100
	sinceMarch := (5*d + 2) / 153
	year, month, day = int(cycles*400+y), March+Month(sinceMarch), int(d-(153*sinceMarch+2)/5)+1
	if month > December {
		return year + 1, month - 12, day
	}
	return year, month, day
}

func (n dayNumber) yearDay() (year, day int) {
	year, _, _ = n.date()
	return year, int(n-firstOf(year, January)) + 1
}

func (n dayNumber) weekday() Weekday {
	_, weekday := floorDivide(int64(n)+int64(Thursday), 7)
	return Weekday(weekday)
}

// split returns the day, and the second within it, at an offset from UTC.
func (t Time) split(offset int) (dayNumber, int) {
	day, second := floorDivide(t.Unix()+int64(offset), secondsPerDay)
	return dayNumber(day), int(second)
}

func (t Time) day() dayNumber {
	_, offset := t.Zone()
	day, _ := t.split(offset)
	return day
}

func (t Time) second() int {
	_, offset := t.Zone()
	_, second := t.split(offset)
	return second
}

func (t Time) Date() (year int, month Month, day int) { return t.day().date() }
func (t Time) Weekday() Weekday                       { return t.day().weekday() }
func (t Time) Hour() int                              { return t.second() / 3600 }
func (t Time) Minute() int                            { return t.second() / 60 % 60 }
func (t Time) Second() int                            { return t.second() % 60 }

func (t Time) Clock() (hour, min, sec int) {
	second := t.second()
	return second / 3600, second / 60 % 60, second % 60
}

func (t Time) Year() int {
	year, _, _ := t.Date()
	return year
}

func (t Time) Month() Month {
	_, month, _ := t.Date()
	return month
}

func (t Time) Day() int {
	_, _, day := t.Date()
	return day
}

func (t Time) YearDay() int {
	_, day := t.day().yearDay()
	return day
}

// A week belongs to the year of its Thursday.
func (t Time) ISOWeek() (year, week int) {
	today := t.day()
	monday := today - dayNumber(today.weekday()+6)%7
	year, day := (monday + 3).yearDay()
	return year, (day + 6) / 7
}

func Date(year int, month Month, day, hour, min, sec, nsec int, loc *Location) Time {
	if loc == nil {
		panic("time: missing Location in call to Date")
	}
	days := int64(firstOf(year, month)) + int64(day) - 1
	t := Unix(days*secondsPerDay+int64(hour)*3600+int64(min)*60+int64(sec), int64(nsec)).In(loc)
	// Taking the clock reading as UTC gives an offset that is near enough to find the right one.
	_, guess, _ := loc.lookup(t.Unix())
	_, offset, _ := loc.lookup(t.Unix() - int64(guess))
	t.ext -= int64(offset)
	return t
}

func (t Time) AddDate(years int, months int, days int) Time {
	year, month, day := t.Date()
	return Date(year+years, month+Month(months), day+days, 0, 0, t.second(), t.Nanosecond(), t.Location())
}
