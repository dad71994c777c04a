package time

import "strconv"

func (t Time) Format(layout string) string {
	return string(t.AppendFormat(make([]byte, 0, 64), layout))
}

func (t Time) AppendFormat(b []byte, layout string) []byte {
	zone, offset := t.Zone()
	days, second := t.split(offset)
	year, month, day := days.date()
	for layout != "" {
		literal, f, element, rest := cutElement(layout)
		b, layout = append(b, literal...), rest
		switch f {
		case yearField:
			b = appendNumber(b, year, element)
		case shortYearField:
			b = appendNumber(b, max(year, -year)%100, element)
		case monthField:
			b = appendNumber(b, int(month), element)
		case dayField:
			b = appendNumber(b, day, element)
		case yearDayField:
			b = appendNumber(b, int(days-firstOf(year, January))+1, element)
		case hourField:
			b = appendNumber(b, second/3600, element)
		case hour12Field:
			b = appendNumber(b, (second/3600+11)%12+1, element)
		case minuteField:
			b = appendNumber(b, second/60%60, element)
		case secondField:
			b = appendNumber(b, second%60, element)
		case fractionField:
			b = appendFraction(b, element[0], t.Nanosecond(), len(element)-1, element[1] == '9')
		case monthNameField:
			b = append(b, spelt(monthNames[month-January], element)...)
		case weekdayField:
			b = append(b, spelt(weekdayNames[days.weekday()], element)...)
		case noonField:
			if second < secondsPerDay/2 {
				b = append(b, element[0]-('P'-'A'), element[1])
			} else {
				b = append(b, element...)
			}
		case offsetField:
			b = appendOffset(b, offset, element)
		case zoneField:
			if b = append(b, zone...); zone == "" {
				b = appendOffset(b, offset, "-0700")
			}
		}
	}
	return b
}

// spelt shortens a name if the element is a short one.
func spelt(name, element string) string {
	if len(element) == 3 {
		return name[:3]
	}
	return name
}

// appendNumber pads n to the width of the element.
func appendNumber(b []byte, n int, element string) []byte {
	if len(element) == 2 && element[0] != '_' && uint(n) < 100 {
		return append(b, '0'+byte(n/10), '0'+byte(n%10))
	}
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	padding := byte('0')
	if element[0] == '_' {
		padding = ' '
	}
	for width, least := 1, 10; width < len(element); width, least = width+1, least*10 {
		if n < least {
			b = append(b, padding)
		}
	}
	return strconv.AppendInt(b, int64(n), 10)
}

// appendFraction writes up to nine digits of a second. With trim it leaves out final zeros, and the point if all are.
func appendFraction(b []byte, point byte, nanos, digits int, trim bool) []byte {
	start := len(b)
	b = append(b, point)
	for place := 100_000_000; place > 0 && digits > 0; place, digits = place/10, digits-1 {
		b = append(b, '0'+byte(nanos/place%10))
	}
	for trim && len(b) > start && (b[len(b)-1] == '0' || len(b) == start+1) {
		b = b[:len(b)-1]
	}
	return b
}

func appendOffset(b []byte, offset int, element string) []byte {
	if offset == 0 && element[0] == 'Z' {
		return append(b, 'Z')
	}
	sign := byte('+')
	if offset <= -60 {
		sign, offset = '-', -offset
	}
	b, element = append(b, sign), element[1:]
	for _, part := range [...]int{offset / 3600, offset / 60 % 60, offset % 60} {
		if element == "" {
			break
		} else if element[0] == ':' {
			b, element = append(b, ':'), element[1:]
		}
		b, element = appendNumber(b, part, "00"), element[2:]
	}
	return b
}

func (t Time) String() string {
	text := t.AppendFormat(make([]byte, 0, 96), "2006-01-02 15:04:05.999999999 -0700 MST")
	if t.wall&monotonic != 0 {
		sign, size := " m=+", uint64(t.ext)
		if t.ext < 0 {
			sign, size = " m=-", -size
		}
		text = strconv.AppendUint(append(text, sign...), size/1e9, 10)
		text = appendFraction(text, '.', int(size%1e9), 9, false)
	}
	return string(text)
}

func (t Time) GoString() string {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	text := "time.Date(" + strconv.Itoa(year) + ", time." + month.String()
	for _, n := range [...]int{day, hour, minute, second, t.Nanosecond()} {
		text += ", " + strconv.Itoa(n)
	}
	switch t.Location() {
	case UTC:
		return text + ", time.UTC)"
	case Local:
		return text + ", time.Local)"
	}
	return text + ", time.Location(" + quote(t.loc.String()) + "))"
}
