package bytes

import (
	"internal/text"
	"iter"
)

// Parts have no spare capacity, so that appending to one cannot overwrite the next.

func Fields(s []byte) [][]byte {
	fields := make([][]byte, 0, text.CountFields(text.View(s)))
	text.Fields(text.View(s), func(field string) bool {
		fields = append(fields, text.Bytes(field))
		return true
	})
	return fields
}

func FieldsFunc(s []byte, f func(rune) bool) [][]byte {
	return text.CollectFields(text.View(s), f, text.Bytes)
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
	done := 0
	rest := text.Split(text.View(s), text.View(sep), kept, func(part string) bool {
		parts[done] = text.Bytes(part)
		done++
		return done < len(parts)
	})
	parts[done-1] = s[len(s)-len(rest):]
	return parts
}

func FieldsSeq(s []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		text.Fields(text.View(s), func(field string) bool { return yield(text.Bytes(field)) })
	}
}

func FieldsFuncSeq(s []byte, f func(rune) bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		text.FieldsFunc(text.View(s), f, func(field string) bool { return yield(text.Bytes(field)) })
	}
}

func SplitSeq(s, sep []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { s = s[yieldParts(s, sep, 0, yield):] }
}

func SplitAfterSeq(s, sep []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { s = s[yieldParts(s, sep, len(sep), yield):] }
}

func yieldParts(s, sep []byte, kept int, yield func([]byte) bool) (consumed int) {
	rest := text.Split(text.View(s), text.View(sep), kept, func(part string) bool { return yield(text.Bytes(part)) })
	return len(s) - len(rest)
}

func Lines(s []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		rest := text.Lines(text.View(s), func(line string) bool { return yield(text.Bytes(line)) })
		s = s[len(s)-len(rest):]
	}
}
