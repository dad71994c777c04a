package time

import "strings"

const (
	Layout      = "01/02 03:04:05PM '06 -0700"
	ANSIC       = "Mon Jan _2 15:04:05 2006"
	UnixDate    = "Mon Jan _2 15:04:05 MST 2006"
	RubyDate    = "Mon Jan 02 15:04:05 -0700 2006"
	RFC822      = "02 Jan 06 15:04 MST"
	RFC822Z     = "02 Jan 06 15:04 -0700"
	RFC850      = "Monday, 02-Jan-06 15:04:05 MST"
	RFC1123     = "Mon, 02 Jan 2006 15:04:05 MST"
	RFC1123Z    = "Mon, 02 Jan 2006 15:04:05 -0700"
	RFC3339     = "2006-01-02T15:04:05Z07:00"
	RFC3339Nano = "2006-01-02T15:04:05.999999999Z07:00"
	Kitchen     = "3:04PM"
	Stamp       = "Jan _2 15:04:05"
	StampMilli  = "Jan _2 15:04:05.000"
	StampMicro  = "Jan _2 15:04:05.000000"
	StampNano   = "Jan _2 15:04:05.000000000"
	DateTime    = "2006-01-02 15:04:05"
	DateOnly    = "2006-01-02"
	TimeOnly    = "15:04:05"
)

// A field is what an element of a layout stands for. The element's own text gives the width, padding and separators.
type field int

// The first six are in the order of the reference time, whose month is 1 and whose year is 6.
const (
	noField field = iota
	monthField
	dayField
	hour12Field
	minuteField
	secondField
	shortYearField
	yearField
	yearDayField
	hourField
	monthNameField
	weekdayField
	noonField
	fractionField
	offsetField
	zoneField
)

// cutElement splits a layout around its first element.
func cutElement(layout string) (literal string, f field, element, rest string) {
	for i := range len(layout) {
		if f, size := elementAt(layout[i:]); f != noField {
			return layout[:i], f, layout[i : i+size], layout[i+size:]
		}
	}
	return layout, noField, "", ""
}

func elementAt(s string) (f field, size int) {
	switch first := s[0]; first {
	case '0':
		if len(s) > 1 && s[1]-'1' < 6 {
			return field(s[1] - '0'), 2
		} else if strings.HasPrefix(s, "002") {
			return yearDayField, 3
		}
	case '1', '2', '3', '4', '5':
		if strings.HasPrefix(s, "15") {
			return hourField, 2
		} else if strings.HasPrefix(s, "2006") {
			return yearField, 4
		}
		return field(first - '0'), 1
	case '_':
		if strings.HasPrefix(s, "__2") {
			return yearDayField, 3
		} else if strings.HasPrefix(s, "_2") && !strings.HasPrefix(s, "_2006") {
			return dayField, 2
		}
	case 'J':
		return nameAt(s, "January", monthNameField)
	case 'M':
		if strings.HasPrefix(s, "MST") {
			return zoneField, 3
		}
		return nameAt(s, "Monday", weekdayField)
	case 'P', 'p':
		if strings.HasPrefix(s, "PM") || strings.HasPrefix(s, "pm") {
			return noonField, 2
		}
	case '-', 'Z':
		if strings.HasPrefix(s[1:], "07") {
			for _, tail := range [...]string{":00:00", "0000", ":00", "00", ""} {
				if strings.HasPrefix(s[3:], tail) {
					return offsetField, 3 + len(tail)
				}
			}
		}
	case '.', ',':
		digits, _ := cutDigits(s[1:])
		if digits != "" && (strings.Trim(digits, "0") == "" || strings.Trim(digits, "9") == "") {
			return fractionField, 1 + len(digits)
		}
	}
	return noField, 0
}

// nameAt finds a name, or its first three letters where they do not begin a longer word.
func nameAt(s, name string, f field) (field, int) {
	if strings.HasPrefix(s, name) {
		return f, len(name)
	} else if strings.HasPrefix(s, name[:3]) && (len(s) == 3 || s[3]-'a' >= 26) {
		return f, 3
	}
	return noField, 0
}

func isDigit(s string, i int) bool { return i < len(s) && s[i]-'0' < 10 }

func cutDigits(s string) (digits, rest string) {
	end := 0
	for isDigit(s, end) {
		end++
	}
	return s[:end], s[end:]
}

// quote is for messages. Unlike strconv.Quote it escapes every byte that is not printable ASCII by its number.
func quote(s string) string {
	const hex = "0123456789abcdef"
	quoted := []byte{'"'}
	for _, c := range []byte(s) {
		switch {
		case c < ' ' || c >= 0x80:
			quoted = append(quoted, '\\', 'x', hex[c>>4], hex[c&15])
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
