package time

import (
	"errors"
	"strconv"
)

type Duration int64

const (
	Nanosecond  Duration = 1
	Microsecond          = 1000 * Nanosecond
	Millisecond          = 1000 * Microsecond
	Second               = 1000 * Millisecond
	Minute               = 60 * Second
	Hour                 = 60 * Minute
)

func (d Duration) Nanoseconds() int64  { return int64(d) }
func (d Duration) Microseconds() int64 { return int64(d / Microsecond) }
func (d Duration) Milliseconds() int64 { return int64(d / Millisecond) }
func (d Duration) Seconds() float64    { return d.in(Second) }
func (d Duration) Minutes() float64    { return d.in(Minute) }
func (d Duration) Hours() float64      { return d.in(Hour) }

// in converts the whole units apart from the rest, since d may have more bits than a float64.
func (d Duration) in(unit Duration) float64 { return float64(d/unit) + float64(d%unit)/float64(unit) }

func (d Duration) Abs() Duration {
	if d >= 0 {
		return d
	}
	return -max(d, -maxInt64)
}

func (d Duration) Truncate(m Duration) Duration {
	if m > 0 {
		d -= d % m
	}
	return d
}

func (d Duration) Round(m Duration) Duration {
	inner := d.Truncate(m)
	if over := (d - inner).Abs(); m <= 0 || over < m-over {
		return inner
	}
	if d < 0 {
		m = -m
	}
	return Duration(saturate(int64(inner), int64(m)))
}

func (d Duration) String() string {
	// This much is small enough to inline, so that a text that doesn't escape costs nothing.
	var room [32]byte
	return string(d.appendTo(room[:0]))
}

func (d Duration) appendTo(text []byte) []byte {
	if d == 0 {
		return append(text, "0s"...)
	}
	size := uint64(d)
	if d < 0 {
		text, size = append(text, '-'), -size
	}
	unit, name := Second, "s"
	switch {
	case size < uint64(Microsecond):
		unit, name = Nanosecond, "ns"
	case size < uint64(Millisecond):
		unit, name = Microsecond, "µs"
	case size < uint64(Second):
		unit, name = Millisecond, "ms"
	case size >= uint64(Hour):
		text = append(strconv.AppendUint(text, size/uint64(Hour), 10), 'h')
		fallthrough
	case size >= uint64(Minute):
		text = append(strconv.AppendUint(text, size/uint64(Minute)%60, 10), 'm')
		size %= uint64(Minute)
	}
	text = strconv.AppendUint(text, size/uint64(unit), 10)
	text = appendFraction(text, '.', int(size%uint64(unit))*int(Second/unit), 9, true)
	return append(text, name...)
}

func unitNamed(name string) Duration {
	switch name {
	case "ns":
		return Nanosecond
	case "us", "µs", "μs":
		return Microsecond
	case "ms":
		return Millisecond
	case "s":
		return Second
	case "m":
		return Minute
	case "h":
		return Hour
	}
	return 0
}

func ParseDuration(s string) (Duration, error) {
	rest, limit := s, uint64(maxInt64)
	if rest != "" && rest[0] == '-' {
		rest, limit = rest[1:], limit+1
	} else if rest != "" && rest[0] == '+' {
		rest = rest[1:]
	}
	var total uint64
	for first := true; first && rest != "0" || !first && rest != ""; first = false {
		var whole, fraction string
		if whole, rest = cutDigits(rest); rest != "" && rest[0] == '.' {
			fraction, rest = cutDigits(rest[1:])
		}
		count, fits := decimal(whole)
		if whole == "" && fraction == "" || !fits {
			return 0, badDuration("invalid duration", s)
		}
		end := 0
		for end < len(rest) && rest[end] != '.' && !isDigit(rest, end) {
			end++
		}
		unit := uint64(unitNamed(rest[:end]))
		if end == 0 {
			return 0, badDuration("missing unit in duration", s)
		} else if unit == 0 {
			return 0, badDuration("unknown unit "+quote(rest[:end])+" in duration", s)
		}
		part := count*unit + fractionOf(unit, fraction)
		if count > limit/unit || part > limit-total {
			return 0, badDuration("invalid duration", s)
		}
		total, rest = total+part, rest[end:]
	}
	if limit > maxInt64 {
		total = -total
	}
	return Duration(total), nil
}

func badDuration(problem, s string) error { return errors.New("time: " + problem + " " + quote(s)) }

// decimal reads digits, and says whether their value is at most 1<<63.
func decimal(digits string) (value uint64, fits bool) {
	for i := range len(digits) {
		if value > 1<<63/10 {
			return 0, false
		}
		value = value*10 + uint64(digits[i]-'0')
	}
	return value, value <= 1<<63
}

// fractionOf multiplies a unit by the digits after a point, in floating point as Go does. Those that an integer cannot
// hold are ignored.
func fractionOf(unit uint64, digits string) uint64 {
	var numerator uint64
	denominator := 1.0
	for i := 0; i < len(digits) && numerator <= (1<<63-uint64(digits[i]-'0'))/10; i++ {
		numerator, denominator = numerator*10+uint64(digits[i]-'0'), denominator*10
	}
	return uint64(float64(numerator) * (float64(unit) / denominator))
}
