// Package time measures and shows time.
package time

import (
	"internal/rt"
	"math/bits"
)

// A Time has one of two forms. With the monotonic bit, the rest of wall is Unix time in nanoseconds, and ext is a reading of
// the monotonic clock. Without it, wall is nanoseconds within a second, and ext is seconds since the year 1.
type Time struct {
	wall uint64
	ext  int64
	loc  *Location // nil for UTC
}

const monotonic = 1 << 63

const (
	secondsPerDay = 86400
	unixEpoch     = 719162 * secondsPerDay // in seconds since the year 1
	maxInt64      = 1<<63 - 1
	minInt64      = -1 << 63
)

// unixNanos reads the wall clock.
func unixNanos() int64

func Now() Time { return Time{monotonic | uint64(unixNanos()), rt.Nanotime(), Local} }

func Since(t Time) Duration { return Now().Sub(t) }
func Until(t Time) Duration { return t.Sub(Now()) }

func Unix(sec int64, nsec int64) Time {
	carry, nsec := floorDivide(nsec, 1e9)
	return Time{uint64(nsec), sec + carry + unixEpoch, Local}
}

func UnixMilli(msec int64) Time { return Unix(msec/1e3, msec%1e3*1e6) }
func UnixMicro(usec int64) Time { return Unix(usec/1e6, usec%1e6*1e3) }

// floorDivide rounds down, so the remainder is never negative.
func floorDivide(n, by int64) (quotient, remainder int64) {
	if quotient, remainder = n/by, n%by; remainder < 0 {
		return quotient - 1, remainder + by
	}
	return quotient, remainder
}

// plain returns t in the form without a monotonic reading.
func (t Time) plain() Time {
	if t.wall&monotonic == 0 {
		return t
	}
	nanos := t.wall &^ monotonic
	return Time{nanos % 1e9, int64(nanos/1e9) + unixEpoch, t.loc}
}

func (t Time) IsZero() bool     { return t.wall == 0 && t.ext == 0 }
func (t Time) Nanosecond() int  { return int(t.plain().wall) }
func (t Time) Unix() int64      { return t.plain().ext - unixEpoch }
func (t Time) UnixMilli() int64 { return t.Unix()*1e3 + int64(t.Nanosecond())/1e6 }
func (t Time) UnixMicro() int64 { return t.Unix()*1e6 + int64(t.Nanosecond())/1e3 }
func (t Time) UnixNano() int64  { return t.Unix()*1e9 + int64(t.Nanosecond()) }

func (t Time) After(u Time) bool  { return t.Compare(u) > 0 }
func (t Time) Before(u Time) bool { return t.Compare(u) < 0 }
func (t Time) Equal(u Time) bool  { return t.Compare(u) == 0 }

func (t Time) Compare(u Time) int {
	if t.wall&u.wall&monotonic != 0 {
		t.wall = u.wall
	} else {
		t, u = t.plain(), u.plain()
	}
	switch {
	case t.ext < u.ext || t.ext == u.ext && t.wall < u.wall:
		return -1
	case t.ext == u.ext && t.wall == u.wall:
		return 0
	}
	return 1
}

// saturate returns a+b, or the nearest int64.
func saturate(a, b int64) int64 {
	switch sum := a + b; {
	case b > 0 && sum < a:
		return maxInt64
	case b < 0 && sum > a:
		return minInt64
	default:
		return sum
	}
}

func (t Time) Add(d Duration) Time {
	if t.wall&monotonic != 0 {
		// The reading is kept while both sums fit.
		nanos, reading := int64(t.wall&^monotonic)+int64(d), t.ext+int64(d)
		if nanos >= 0 && reading == saturate(t.ext, int64(d)) {
			return Time{monotonic | uint64(nanos), reading, t.loc}
		}
		t = t.plain()
	}
	carry, nanos := floorDivide(int64(t.wall)+int64(d%Second), 1e9)
	return Time{uint64(nanos), saturate(t.ext, int64(d/Second)+carry), t.loc}
}

func (t Time) Sub(u Time) Duration {
	if t.wall&u.wall&monotonic != 0 {
		return Duration(difference(t.ext, u.ext))
	}
	t, u = t.plain(), u.plain()
	seconds, nanos := difference(t.ext, u.ext), int64(t.wall)-int64(u.wall)
	// Both parts get one sign, so that the product overflows only if the sum does.
	if seconds > 0 && nanos < 0 {
		seconds, nanos = seconds-1, nanos+1e9
	} else if seconds < 0 && nanos > 0 {
		seconds, nanos = seconds+1, nanos-1e9
	}
	const mostSeconds = maxInt64 / 1_000_000_000
	if seconds > mostSeconds {
		return maxInt64
	} else if seconds < -mostSeconds {
		return minInt64
	}
	return Duration(saturate(seconds*1e9, nanos))
}

// difference returns a-b, or the nearest int64.
func difference(a, b int64) int64 { return ^saturate(^a, b) }

// excess returns the time since the zero Time, modulo d.
func (t Time) excess(d Duration) Duration {
	_, seconds := floorDivide(t.ext, int64(d))
	high, low := bits.Mul64(uint64(seconds), 1e9)
	return Duration((bits.Rem64(high, low, uint64(d)) + t.wall) % uint64(d))
}

func (t Time) Truncate(d Duration) Time {
	if t = t.plain(); d <= 0 {
		return t
	}
	return t.Add(-t.excess(d))
}

func (t Time) Round(d Duration) Time {
	if t = t.plain(); d <= 0 {
		return t
	}
	over := t.excess(d)
	if over >= d-over {
		over -= d
	}
	return t.Add(-over)
}

func (t Time) UTC() Time   { return t.In(&utcLoc) }
func (t Time) Local() Time { return t.In(Local) }

func (t Time) In(loc *Location) Time {
	if loc == nil {
		panic("time: missing Location in call to Time.In")
	} else if loc == &utcLoc {
		loc = nil
	}
	t = t.plain()
	t.loc = loc
	return t
}

func (t Time) Location() *Location {
	if t.loc == nil {
		return UTC
	}
	return t.loc
}
