package strings

import "internal/text"

func Cut(s, sep string) (before, after string, found bool) {
	at := Index(s, sep)
	if at < 0 {
		return s, "", false
	}
	return s[:at], s[at+len(sep):], true
}

func CutPrefix(s, prefix string) (after string, found bool) {
	after = TrimPrefix(s, prefix)
	return after, len(after) == len(s)-len(prefix)
}

func CutSuffix(s, suffix string) (before string, found bool) {
	before = TrimSuffix(s, suffix)
	return before, len(before) == len(s)-len(suffix)
}

func TrimPrefix(s, prefix string) string {
	if HasPrefix(s, prefix) {
		s = s[len(prefix):]
	}
	return s
}

func TrimSuffix(s, suffix string) string {
	if HasSuffix(s, suffix) {
		s = s[:len(s)-len(suffix)]
	}
	return s
}

func TrimSpace(s string) string {
	start, end := text.TrimSpace(s)
	return s[start:end]
}

func Trim(s, cutset string) string {
	start, end := text.Trim(s, cutset)
	return s[start:end]
}

func TrimLeft(s, cutset string) string { return s[text.TrimLeft(s, cutset):] }

func TrimRight(s, cutset string) string { return s[:text.TrimRight(s, cutset)] }

func TrimFunc(s string, f func(rune) bool) string { return TrimRightFunc(TrimLeftFunc(s, f), f) }

func TrimLeftFunc(s string, f func(rune) bool) string { return s[text.First(s, f, false):] }

func TrimRightFunc(s string, f func(rune) bool) string {
	_, end := text.Last(s, f, false)
	return s[:end]
}
