package time

import (
	"internal/rt"
	"strings"
	"unsafe"
)

type ParseError struct {
	Layout     string
	Value      string
	LayoutElem string
	ValueElem  string
	Message    string
}

func (e *ParseError) Error() string {
	problem := e.Message
	if problem == "" {
		problem = " as " + quote(e.Layout) + ": cannot parse " + quote(e.ValueElem) + " as " + quote(e.LayoutElem)
	}
	return "parsing time " + quote(e.Value) + problem
}

func Parse(layout, value string) (Time, error) { return parse(layout, value, &utcLoc, Local) }

func ParseInLocation(layout, value string, loc *Location) (Time, error) {
	return parse(layout, value, loc, loc)
}

// A reading is what has been parsed so far.
type reading struct {
	rest       string
	value      [zoneField]int // by field; a name counts as the number that it stands for
	seen       [zoneField]bool
	zoneStart  int // the abbreviation is the part of the text that has this many bytes after its start
	zoneSize   int
	utc        bool
	outOfRange string // the field whose value was impossible
}

// parse puts a time without a zone in usual, and one whose zone is known to near in that.
func parse(layout, text string, usual, near *Location) (Time, error) {
	// The text may be in the caller's frame. Whatever is kept of it is cloned, which escape analysis can't see.
	r := reading{rest: unsafe.String((*byte)(rt.NoEscape(unsafe.Pointer(unsafe.StringData(text)))), len(text))}
	fail := func(element, at, problem string) (Time, error) {
		if problem != "" {
			problem = ": " + problem
		}
		return Time{}, &ParseError{layout, strings.Clone(text), element, strings.Clone(at), problem}
	}
	for todo := layout; todo != ""; {
		literal, f, element, after := cutElement(todo)
		if !r.literal(literal) {
			return fail(literal, r.rest, "")
		}
		before := r.rest
		if ok := r.element(f, element, after); r.outOfRange != "" {
			return fail(element, r.rest, r.outOfRange+" out of range")
		} else if !ok {
			return fail(element, before, "")
		}
		todo = after
	}
	if r.rest != "" {
		return fail("", r.rest, "extra text: "+quote(r.rest))
	}
	month, day, problem := r.date()
	if problem != "" {
		return fail("", "", problem)
	}
	zone := text[len(text)-r.zoneStart:][:r.zoneSize]
	if r.utc || zone != "" || r.seen[offsetField] {
		usual = &utcLoc
	}
	v := &r.value
	t := Date(v[yearField], month, day, r.hour(), v[minuteField], v[secondField], v[fractionField], usual)
	return r.place(t, zone, near), nil
}

// literal skips text, in which a run of spaces matches any run, or the end.
func (r *reading) literal(text string) bool {
	for text != "" {
		switch {
		case text[0] == ' ' && (r.rest == "" || r.rest[0] == ' '):
			text, r.rest = strings.TrimLeft(text, " "), strings.TrimLeft(r.rest, " ")
		case r.rest != "" && r.rest[0] == text[0]:
			text, r.rest = text[1:], r.rest[1:]
		default:
			return false
		}
	}
	return true
}

func (r *reading) set(f field, value int) { r.value[f], r.seen[f] = value, true }

func (r *reading) element(f field, element, after string) bool {
	switch f {
	case yearField:
		return r.number(f, 4, 4)
	case shortYearField:
		if !r.number(f, 2, 2) {
			return false
		}
		r.set(yearField, 1969+(r.value[f]+31)%100)
	case monthField:
		return r.number(f, len(element), 2) && r.within(f, 1, 12, "month")
	case dayField, yearDayField:
		return r.padded(f, element)
	case hourField:
		return r.number(f, 1, 2) && r.within(f, 0, 23, "hour")
	case hour12Field:
		return r.number(hourField, len(element), 2) && r.within(hourField, 0, 12, "hour")
	case minuteField:
		return r.number(f, len(element), 2) && r.within(f, 0, 59, "minute")
	case secondField:
		if !r.number(f, len(element), 2) || !r.within(f, 0, 59, "second") {
			return false
		}
		if _, next, _, _ := cutElement(after); next != fractionField {
			r.fraction(0)
		}
	case fractionField:
		if element[1] == '0' {
			return r.fraction(len(element) - 1)
		}
		r.fraction(0)
	case monthNameField:
		return r.name(monthField, monthNames[:], element)
	case weekdayField:
		return r.name(f, weekdayNames[:], element)
	case noonField:
		return r.halfOfDay(element)
	case offsetField:
		return r.offset(element)
	case zoneField:
		size := abbreviationSize(r.rest)
		r.utc = r.utc || strings.HasPrefix(r.rest, "UTC")
		r.zoneStart, r.zoneSize, r.rest = len(r.rest), size, r.rest[size:]
		return size > 0
	}
	return true
}

// number reads as many digits as it may.
func (r *reading) number(f field, fewest, most int) bool {
	value, size := 0, 0
	for ; size < most && isDigit(r.rest, size); size++ {
		value = value*10 + int(r.rest[size]-'0')
	}
	r.set(f, value)
	r.rest = r.rest[size:]
	return size >= fewest
}

func (r *reading) within(f field, least, greatest int, name string) bool {
	if r.value[f] < least || r.value[f] > greatest {
		r.outOfRange = name
	}
	return r.outOfRange == ""
}

func (r *reading) padded(f field, element string) bool {
	fewest := len(element)
	for i := 0; element[i] == '_'; i++ {
		r.rest, fewest = strings.TrimPrefix(r.rest, " "), 1
	}
	return r.number(f, fewest, max(2, len(element)))
}

func (r *reading) name(f field, names []string, element string) bool {
	for i, name := range names {
		name = spelt(name, element)
		if len(r.rest) >= len(name) && strings.EqualFold(r.rest[:len(name)], name) {
			r.set(f, i+1)
			r.rest = r.rest[len(name):]
			return true
		}
	}
	return false
}

// halfOfDay reads AM or PM, in the element's case, as the hours that it adds.
func (r *reading) halfOfDay(element string) (ok bool) {
	morning := "AM"
	if element == "pm" {
		morning = "am"
	}
	if r.rest, ok = strings.CutPrefix(r.rest, morning); ok {
		r.set(noonField, 0)
	} else if r.rest, ok = strings.CutPrefix(r.rest, element); ok {
		r.set(noonField, 12)
	}
	return ok
}

// fraction reads a point and so many digits, or all that there are if size is zero.
func (r *reading) fraction(size int) bool {
	if !isDigit(r.rest, 1) || r.rest[0] != '.' && r.rest[0] != ',' {
		return false
	}
	digits, _ := cutDigits(r.rest[1:])
	if len(digits) < size {
		return false
	} else if size > 0 {
		digits = digits[:size]
	}
	nanos := 0
	for i := range 9 {
		if nanos *= 10; i < len(digits) {
			nanos += int(digits[i] - '0')
		}
	}
	r.set(fractionField, nanos)
	r.rest = r.rest[1+len(digits):]
	return true
}

func (r *reading) offset(element string) bool {
	if element[0] == 'Z' && strings.HasPrefix(r.rest, "Z") {
		r.utc, r.rest = true, r.rest[1:]
		return true
	}
	if len(r.rest) < len(element) || r.rest[0] != '+' && r.rest[0] != '-' {
		return false
	}
	var parts [3]int
	digits := 0
	for i := 1; i < len(element); i++ {
		if element[i] != ':' && isDigit(r.rest, i) {
			parts[digits/2] = parts[digits/2]*10 + int(r.rest[i]-'0')
			digits++
		} else if element[i] != ':' || r.rest[i] != ':' {
			return false
		}
	}
	// Some producers write 24 hours, or 60 minutes or seconds.
	switch {
	case parts[2] > 60:
		r.outOfRange = "time zone offset second"
	case parts[1] > 60:
		r.outOfRange = "time zone offset minute"
	case parts[0] > 24:
		r.outOfRange = "time zone offset hour"
	}
	offset := parts[0]*3600 + parts[1]*60 + parts[2]
	if r.rest[0] == '-' {
		offset = -offset
	}
	r.set(offsetField, offset)
	r.rest = r.rest[len(element):]
	return true
}

// abbreviationSize measures what looks like the name of a zone at the start of s, or returns zero.
func abbreviationSize(s string) int {
	capitals := 0
	for capitals < len(s) && s[capitals]-'A' < 26 {
		capitals++
	}
	switch {
	case len(s) < 3:
		return 0
	case strings.HasPrefix(s, "ChST") || strings.HasPrefix(s, "MeST") || capitals == 4 && s[:4] == "WITA":
		return 4
	case s[:3] == "GMT":
		_, size := signedHours(s[3:])
		return 3 + size
	case s[:3] == "UTC" || capitals == 3:
		return 3
	case (capitals == 4 || capitals == 5) && s[capitals-1] == 'T':
		return capitals
	}
	_, size := signedHours(s)
	return size
}

func signedHours(s string) (hours, size int) {
	if s == "" || s[0] != '+' && s[0] != '-' {
		return 0, 0
	}
	digits, _ := cutDigits(s[1:])
	value, fits := decimal(digits)
	if digits == "" || !fits || value > 23 {
		return 0, 0
	} else if s[0] == '-' {
		value = -value
	}
	return int(value), 1 + len(digits)
}

func (r *reading) hour() int {
	hour := r.value[hourField]
	if r.seen[noonField] && hour <= 12 {
		return hour%12 + r.value[noonField]
	}
	return hour
}

// date settles the month and day, which may have been given in two ways or not at all.
func (r *reading) date() (month Month, day int, problem string) {
	year := r.value[yearField]
	month, day = January, 1
	if r.seen[yearDayField] {
		var found int
		if found, month, day = (firstOf(year, January) + dayNumber(r.value[yearDayField]-1)).date(); found != year {
			return 0, 0, "day-of-year out of range"
		} else if r.seen[monthField] && r.value[monthField] != int(month) {
			return 0, 0, "day-of-year does not match month"
		} else if r.seen[dayField] && r.value[dayField] != day {
			return 0, 0, "day-of-year does not match day"
		}
	}
	if r.seen[monthField] {
		month = Month(r.value[monthField])
	}
	if r.seen[dayField] {
		day = r.value[dayField]
	}
	if day < 1 || day > int(firstOf(year, month+1)-firstOf(year, month)) {
		return 0, 0, "day out of range"
	}
	return month, day, ""
}

// place applies the zone that was read, if any, to a time that was taken as UTC.
func (r *reading) place(t Time, zone string, near *Location) Time {
	offset := r.value[offsetField]
	switch {
	case r.utc || zone == "" && !r.seen[offsetField]:
		return t
	case r.seen[offsetField]:
		t.ext -= int64(offset)
		if name, usual, _ := near.lookup(t.Unix()); usual == offset && (zone == "" || zone == name) {
			return t.In(near.loaded())
		}
	default:
		if known, found := near.offsetOf(zone, t.Unix()); found {
			t.ext -= int64(known)
			return t.In(near.loaded())
		} else if strings.HasPrefix(zone, "GMT") {
			hours, _ := signedHours(zone[3:])
			offset = hours * 3600
		}
	}
	return t.In(FixedZone(strings.Clone(zone), offset))
}
