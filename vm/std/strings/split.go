package strings

import (
	"internal/text"
	"iter"
)

func Fields(s string) []string

func FieldsFunc(s string, f func(rune) bool) []string {
	return text.CollectFields(s, f, func(field string) string { return field })
}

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

func FieldsSeq(s string) iter.Seq[string] {
	return func(yield func(string) bool) { text.Fields(s, yield) }
}

func FieldsFuncSeq(s string, f func(rune) bool) iter.Seq[string] {
	return func(yield func(string) bool) { text.FieldsFunc(s, f, yield) }
}

func SplitSeq(s, sep string) iter.Seq[string] {
	return func(yield func(string) bool) { s = text.Split(s, sep, 0, yield) }
}

func SplitAfterSeq(s, sep string) iter.Seq[string] {
	return func(yield func(string) bool) { s = text.Split(s, sep, len(sep), yield) }
}

func Lines(s string) iter.Seq[string] {
	return func(yield func(string) bool) { s = text.Lines(s, yield) }
}
