package text

import "unicode/utf8"

// Each Next function returns the bounds of the first piece, and where the search goes on.

// NextField finds the first run without spaces; next is past the one space after it. Each result is len(s) if the text
// ends first.
//
//go:noescape
func NextField(s string) (start, end, next int)

// NextWord is NextField for bytes.
//
//go:noescape
func NextWord(b []byte) (start, end, next int)

//go:noescape
func CountFields(s string) int

// nextFieldFunc is NextField where f says what a space is. It asks once about each rune.
func nextFieldFunc(s string, f func(rune) bool) (start, end, next int) {
	start = len(s)
	for at, r := range s {
		if !f(r) {
			start = min(start, at)
		} else if start < at {
			_, width := utf8.DecodeRuneInString(s[at:])
			return start, at, at + width
		}
	}
	return start, len(s), len(s)
}

//go:noescape
func index(s, sep string) int

// NextPart finds the part before a separator, with that many of the separator's bytes. If there is no separator, the
// part is all of s and next is 0. An empty separator stands after each rune.
func NextPart(s, sep string, kept int) (end, next int) {
	if sep == "" {
		_, end = utf8.DecodeRuneInString(s)
	} else if end = index(s, sep); end < 0 {
		return len(s), 0
	}
	return end + kept, end + len(sep)
}

// CountParts returns how many parts SplitN makes of a text with that many separators.
func CountParts(separators int, sep string, n int) int {
	if sep == "" {
		// The empty string is also counted before the first rune and after the last.
		return Limit(separators-1, n)
	}
	return Limit(separators+1, n)
}

// The functions below hand out their pieces through convert, which is Bytes or Same.

func Same(s string) string { return s }

func FieldsFunc[T any](s string, f func(rune) bool, convert func(string) T) []T {
	found := make([]string, 0, 32)
	for s != "" {
		start, end, next := nextFieldFunc(s, f)
		if start < end {
			found = append(found, s[start:end])
		}
		s = s[next:]
	}
	fields := make([]T, len(found))
	for i, field := range found {
		fields[i] = convert(field)
	}
	return fields
}

// Each iterator calls yield itself, so that the body of a range loop is inlined, and allocates, as it does in Go.

func FieldsSeq[T any](s string, convert func(string) T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for rest := s; ; {
			start, end, next := NextField(rest)
			if start == end || !yield(convert(rest[start:end])) {
				return
			}
			rest = rest[next:]
		}
	}
}

func FieldsFuncSeq[T any](s string, f func(rune) bool, convert func(string) T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for rest := s; ; {
			start, end, next := nextFieldFunc(rest, f)
			if start == end || !yield(convert(rest[start:end])) {
				return
			}
			rest = rest[next:]
		}
	}
}

// SplitSeq consumes s: it is for a single use.
func SplitSeq[T any](s, sep string, kept int, convert func(string) T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for sep != "" || s != "" {
			end, next := NextPart(s, sep, kept)
			if next == 0 {
				yield(convert(s))
				return
			}
			if !yield(convert(s[:end])) {
				return
			}
			s = s[next:]
		}
	}
}

// Lines consumes s: it is for a single use.
func Lines[T any](s string, convert func(string) T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for s != "" {
			end, _ := NextPart(s, "\n", 1)
			line := s[:end]
			if s = s[end:]; !yield(convert(line)) {
				return
			}
		}
	}
}
