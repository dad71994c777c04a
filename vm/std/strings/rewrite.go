package strings

import (
	"internal/text"
	"io"
	"unicode"
	"unicode/utf8"
)

func Clone(s string) string {
	if s == "" {
		return ""
	}
	clone := make([]byte, len(s))
	copy(clone, s)
	return text.View(clone)
}

func Join(elems []string, sep string) string {
	switch len(elems) {
	case 0:
		return ""
	case 1:
		return elems[0]
	}
	return text.View(text.Join(elems, sep))
}

// Short runs of the usual padding cost no allocation.
const (
	spaces32, dashes32 = "                                ", "--------------------------------"
	equals32, zeros32  = "================================", "00000000000000000000000000000000"
	tabs16             = "\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t"
)

func padding(first byte) string {
	switch first {
	case ' ':
		return spaces32 + spaces32 + spaces32 + spaces32
	case '-':
		return dashes32 + dashes32 + dashes32 + dashes32
	case '=':
		return equals32 + equals32 + equals32 + equals32
	case '0':
		return zeros32 + zeros32
	case '\t':
		return tabs16 + tabs16 + tabs16 + tabs16
	}
	return ""
}

func Repeat(s string, count int) string {
	if count == 1 {
		return s
	}
	if s != "" {
		if run := padding(s[0]); uint(count) <= uint(len(run)/len(s)) && HasPrefix(run, s) {
			return run[:count*len(s)]
		}
	}
	return text.View(text.Repeat("strings", s, count))
}

func Replace(s, old, new string, n int) string {
	if n = text.Limit(Count(s, old), n); n == 0 || old == new {
		return s
	}
	return text.View(text.Replace(s, old, new, n))
}

func ReplaceAll(s, old, new string) string { return Replace(s, old, new, -1) }

func changedOr(changed []byte, s string) string {
	if changed == nil {
		return s
	}
	return text.View(changed)
}

func Map(mapping func(rune) rune, s string) string { return changedOr(text.Map(mapping, s), s) }

func Title(s string) string { return changedOr(text.Title(s), s) }

//go:noinline
func toCase(s string, which int) string {
	if lent, changed := text.ToCase(s, which); changed {
		// A conversion would make a result of one byte free, which in Go it is not.
		return text.View(append([]byte(nil), lent...))
	}
	return s
}

func ToUpper(s string) string { return toCase(s, unicode.UpperCase) }

func ToLower(s string) string { return toCase(s, unicode.LowerCase) }

func ToTitle(s string) string { return toCase(s, unicode.TitleCase) }

func ToUpperSpecial(c unicode.SpecialCase, s string) string { return Map(c.ToUpper, s) }

func ToLowerSpecial(c unicode.SpecialCase, s string) string { return Map(c.ToLower, s) }

func ToTitleSpecial(c unicode.SpecialCase, s string) string { return Map(c.ToTitle, s) }

func ToValidUTF8(s, replacement string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(text.ToValidUTF8(s, replacement))
}

type Replacer struct {
	oldnew []string
	// The pairs by their first byte, once the Replacer has been used.
	links []uint32
}

func NewReplacer(oldnew ...string) *Replacer {
	if len(oldnew)&1 != 0 {
		panic("strings.NewReplacer: odd argument count")
	}
	return &Replacer{oldnew: append([]string(nil), oldnew...)}
}

//go:noescape
func indexPairs(oldnew []string) []uint32

//go:noescape
func replacePairs(s string, oldnew []string, links []uint32) (lent []byte, changed bool)

func (r *Replacer) Replace(s string) string {
	if r.links == nil {
		r.links = indexPairs(r.oldnew)
	}
	if lent, changed := replacePairs(s, r.oldnew, r.links); changed {
		// Go's result passes through a buffer on the heap too.
		return string(append([]byte(nil), lent...))
	}
	return s
}

func (r *Replacer) WriteString(w io.Writer, s string) (n int, err error) {
	return io.WriteString(w, r.Replace(s))
}
