package text

import "unicode/utf8"

// NextField returns the bounds of the first run without spaces, and the end of the one space after it.
// Each is len(s) if the text ends first.
//
//go:noescape
func NextField(s string) (start, end, next int)

// NextWord is NextField for bytes.
//
//go:noescape
func NextWord(b []byte) (start, end, next int)

//go:noescape
func CountFields(s string) int

// Fields yields the runs without spaces.
func Fields(s string, yield func(string) bool) {
	for {
		start, end, next := NextField(s)
		if start == end || !yield(s[start:end]) {
			return
		}
		s = s[next:]
	}
}

// FieldsFunc yields the runs of runes for which f is false.
func FieldsFunc(s string, f func(rune) bool, yield func(string) bool) {
	start, inField := 0, false
	for at, r := range s {
		if f(r) != inField {
			continue
		}
		if inField && !yield(s[start:at]) {
			return
		}
		start, inField = at, !inField
	}
	if inField {
		yield(s[start:])
	}
}

// CollectFields returns what FieldsFunc yields, converted, in a slice of just that size.
func CollectFields[T any](s string, f func(rune) bool, convert func(string) T) []T {
	found := make([]string, 0, 32)
	FieldsFunc(s, f, func(field string) bool {
		found = append(found, field)
		return true
	})
	fields := make([]T, len(found))
	for i, field := range found {
		fields[i] = convert(field)
	}
	return fields
}

// CountParts returns how many parts SplitN makes of a text with that many separators.
func CountParts(separators int, sep string, n int) int {
	if sep == "" {
		// The empty string is also counted before the first rune and after the last.
		return Limit(separators-1, n)
	}
	return Limit(separators+1, n)
}

//go:noescape
func index(s, sep string) int

// Split yields the parts between separators. Each but the last keeps that many bytes of its separator.
// It returns the text from the last part that it yielded, where a single-use iterator would go on.
func Split(s, sep string, kept int, yield func(string) bool) (rest string) {
	for sep != "" || s != "" {
		var end int
		if sep == "" {
			_, end = utf8.DecodeRuneInString(s)
		} else if end = index(s, sep); end < 0 {
			yield(s)
			break
		}
		if !yield(s[:end+kept]) {
			break
		}
		s = s[end+len(sep):]
	}
	return s
}

// Lines yields the lines, with their newlines, and returns the text after the last that it yielded.
func Lines(s string, yield func(string) bool) (rest string) {
	for more := true; more && s != ""; {
		end := index(s, "\n") + 1
		if end == 0 {
			end = len(s)
		}
		more, s = yield(s[:end]), s[end:]
	}
	return s
}
