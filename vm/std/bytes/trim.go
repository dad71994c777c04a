package bytes

import "internal/text"

func Cut(s, sep []byte) (before, after []byte, found bool) {
	at := Index(s, sep)
	if at < 0 {
		return s, nil, false
	}
	return s[:at], s[at+len(sep):], true
}

func CutPrefix(s, prefix []byte) (after []byte, found bool) {
	after = TrimPrefix(s, prefix)
	return after, len(after) == len(s)-len(prefix)
}

func CutSuffix(s, suffix []byte) (before []byte, found bool) {
	before = TrimSuffix(s, suffix)
	return before, len(before) == len(s)-len(suffix)
}

func TrimPrefix(s, prefix []byte) []byte {
	if HasPrefix(s, prefix) {
		s = s[len(prefix):]
	}
	return s
}

func TrimSuffix(s, suffix []byte) []byte {
	if HasSuffix(s, suffix) {
		s = s[:len(s)-len(suffix)]
	}
	return s
}

// between is s[start:end], but nil if that is empty: trimming from the left lets go of the array.
func between(s []byte, start, end int) []byte {
	if start == end {
		return nil
	}
	return s[start:end]
}

func TrimSpace(s []byte) []byte {
	start, end := text.TrimSpace(text.View(s))
	return between(s, start, end)
}

func Trim(s []byte, cutset string) []byte {
	start, end := text.Trim(text.View(s), cutset)
	return between(s, start, end)
}

func TrimLeft(s []byte, cutset string) []byte {
	return between(s, text.TrimLeft(text.View(s), cutset), len(s))
}

func TrimRight(s []byte, cutset string) []byte { return s[:text.TrimRight(text.View(s), cutset)] }

func TrimFunc(s []byte, f func(r rune) bool) []byte { return TrimRightFunc(TrimLeftFunc(s, f), f) }

func TrimLeftFunc(s []byte, f func(r rune) bool) []byte {
	return between(s, text.First(text.View(s), f, false), len(s))
}

func TrimRightFunc(s []byte, f func(r rune) bool) []byte {
	_, end := text.Last(text.View(s), f, false)
	return s[:end]
}
