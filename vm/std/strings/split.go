package strings

import (
	"internal/text"
	"iter"
)

func Fields(s string) []string

func FieldsFunc(s string, f func(rune) bool) []string { return text.FieldsFunc(s, f, text.Same) }

func Split(s, sep string) []string { return split(s, sep, 0, -1) }

func SplitN(s, sep string, n int) []string { return split(s, sep, 0, n) }

func SplitAfter(s, sep string) []string { return split(s, sep, len(sep), -1) }

func SplitAfterN(s, sep string, n int) []string { return split(s, sep, len(sep), n) }

//go:noinline
func split(s, sep string, kept, n int) []string {
	if n == 0 {
		return nil
	}
	parts := make([]string, text.CountParts(Count(s, sep), sep, n))
	if len(parts) > 0 {
		parts[0] = s
		splitFirst(parts, sep, kept)
	}
	return parts
}

// splitFirst spreads parts[0] over all of parts. Each but the last keeps that many bytes of its separator.
//
//go:noescape
func splitFirst(parts []string, sep string, kept int)

func FieldsSeq(s string) iter.Seq[string] { return text.FieldsSeq(s, text.Same) }

func FieldsFuncSeq(s string, f func(rune) bool) iter.Seq[string] {
	return text.FieldsFuncSeq(s, f, text.Same)
}

func SplitSeq(s, sep string) iter.Seq[string] {
	return text.SplitSeq(s, sep, 0, text.Same)
}

func SplitAfterSeq(s, sep string) iter.Seq[string] {
	return text.SplitSeq(s, sep, len(sep), text.Same)
}

func Lines(s string) iter.Seq[string] { return text.Lines(s, text.Same) }
