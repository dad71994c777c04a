package bytes

import (
	"internal/text"
	"unicode"
)

// Every result here is a new slice, even if nothing changes.

func Clone(b []byte) []byte {
	if b == nil {
		return nil
	}
	return append([]byte{}, b...)
}

func Runes(s []byte) []rune {
	runes := []rune(text.View(s))
	return runes[:len(runes):len(runes)]
}

func Join(s [][]byte, sep []byte) []byte {
	switch len(s) {
	case 0:
		return []byte{}
	case 1:
		return append([]byte(nil), s[0]...)
	}
	return text.Join(s, sep)
}

func Repeat(b []byte, count int) []byte { return text.Repeat("bytes", text.View(b), count) }

func Replace(s, old, new []byte, n int) []byte {
	if n = text.Limit(Count(s, old), n); n == 0 {
		return append([]byte(nil), s...)
	}
	return text.Replace(text.View(s), text.View(old), text.View(new), n)
}

func ReplaceAll(s, old, new []byte) []byte { return Replace(s, old, new, -1) }

//go:noinline
func changedOr(changed, s []byte) []byte {
	if changed == nil {
		return append(make([]byte, 0, len(s)), s...)
	}
	return changed
}

func Map(mapping func(r rune) rune, s []byte) []byte {
	return changedOr(text.Map(mapping, text.View(s)), s)
}

func Title(s []byte) []byte { return changedOr(text.Title(text.View(s)), s) }

//go:noinline
func toCase(s []byte, which int) []byte {
	lent, _ := text.ToCase(text.View(s), which)
	return append(make([]byte, 0, len(lent)), lent...)
}

func ToUpper(s []byte) []byte { return toCase(s, unicode.UpperCase) }

func ToLower(s []byte) []byte { return toCase(s, unicode.LowerCase) }

func ToTitle(s []byte) []byte { return toCase(s, unicode.TitleCase) }

func ToUpperSpecial(c unicode.SpecialCase, s []byte) []byte { return Map(c.ToUpper, s) }

func ToLowerSpecial(c unicode.SpecialCase, s []byte) []byte { return Map(c.ToLower, s) }

func ToTitleSpecial(c unicode.SpecialCase, s []byte) []byte { return Map(c.ToTitle, s) }

func ToValidUTF8(s, replacement []byte) []byte {
	lent := text.ToValidUTF8(text.View(s), text.View(replacement))
	return append(make([]byte, 0, len(lent)), lent...)
}
