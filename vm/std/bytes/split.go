package bytes

import (
	"internal/text"
	"iter"
)

// Parts have no spare capacity, so that appending to one cannot overwrite the next.

func Fields(s []byte) [][]byte {
	fields := make([][]byte, text.CountFields(text.View(s)))
	for i := range fields {
		start, end, next := text.NextWord(s)
		fields[i], s = s[start:end:end], s[next:]
	}
	return fields
}

func FieldsFunc(s []byte, f func(rune) bool) [][]byte {
	return text.FieldsFunc(text.View(s), f, text.Bytes)
}

func Split(s, sep []byte) [][]byte { return split(s, sep, 0, -1) }

func SplitN(s, sep []byte, n int) [][]byte { return split(s, sep, 0, n) }

func SplitAfter(s, sep []byte) [][]byte { return split(s, sep, len(sep), -1) }

func SplitAfterN(s, sep []byte, n int) [][]byte { return split(s, sep, len(sep), n) }

//go:noinline
func split(s, sep []byte, kept, n int) [][]byte {
	if n == 0 {
		return nil
	}
	parts := make([][]byte, text.CountParts(Count(s, sep), text.View(sep), n))
	if len(parts) == 0 {
		return parts
	}
	last := len(parts) - 1
	for i := range last {
		end, next := text.NextPart(text.View(s), text.View(sep), kept)
		parts[i], s = s[:end:end], s[next:]
	}
	parts[last] = s
	return parts
}

func FieldsSeq(s []byte) iter.Seq[[]byte] { return text.FieldsSeq(text.View(s), text.Bytes) }

func FieldsFuncSeq(s []byte, f func(rune) bool) iter.Seq[[]byte] {
	return text.FieldsFuncSeq(text.View(s), f, text.Bytes)
}

func SplitSeq(s, sep []byte) iter.Seq[[]byte] {
	return text.SplitSeq(text.View(s), text.View(sep), 0, text.Bytes)
}

func SplitAfterSeq(s, sep []byte) iter.Seq[[]byte] {
	return text.SplitSeq(text.View(s), text.View(sep), len(sep), text.Bytes)
}

func Lines(s []byte) iter.Seq[[]byte] { return text.Lines(text.View(s), text.Bytes) }
