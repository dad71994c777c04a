// Package text holds what strings, bytes and bufio share. It works on strings; a byte slice enters through View.
package text

import (
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// View returns b's bytes as a string, without a copy.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes undoes View, for any part of the string. The result has no spare capacity.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Room returns an empty slice on the heap whose capacity is n, rounded up to a size class.
//
//go:noinline
func Room(n int) []byte { return append([]byte(nil), make([]byte, n)...)[:0] }

//go:noescape
func IndexByte(b []byte, c byte) int

// Compare is strings.Compare, whose operands escape in Go.
//
//go:noescape
func Compare(a, b string) int

// The trimming functions return the bounds of what is kept.

//go:noescape
func TrimSpace(s string) (start, end int)

//go:noescape
func Trim(s, cutset string) (start, end int)

//go:noescape
func TrimLeft(s, cutset string) (start int)

//go:noescape
func TrimRight(s, cutset string) (end int)

// ToCase lends s in unicode.UpperCase or another. The bytes last only until the next call.
//
//go:noescape
func ToCase(s string, which int) (lent []byte, changed bool)

// ToValidUTF8 lends its result as ToCase does.
//
//go:noescape
func ToValidUTF8(s, replacement string) (lent []byte)

//go:noescape
func fillReplaced(out []byte, s, old, new string, n int)

// Replace replaces the first n copies of old, which s must have.
func Replace(s, old, new string, n int) []byte {
	out := make([]byte, len(s)+n*(len(new)-len(old)))
	fillReplaced(out, s, old, new, n)
	return out
}

// Limit returns the lesser of count and limit. A negative limit is none.
func Limit(count, limit int) int { return int(min(uint(count), uint(limit))) }

func Join[T string | []byte](elems []T, sep T) []byte {
	size := len(sep) * (len(elems) - 1)
	for _, elem := range elems {
		size += len(elem)
	}
	out := make([]byte, size)
	at := copy(out, elems[0])
	for _, elem := range elems[1:] {
		at += copy(out[at:], sep)
		at += copy(out[at:], elem)
	}
	return out
}

// Repeat panics in the name of the package pkg.
func Repeat(pkg, s string, count int) []byte {
	if count < 0 {
		panic(pkg + ": negative Repeat count")
	}
	if count > 0 && len(s) > (1<<63-1)/count {
		panic(pkg + ": Repeat output length overflow")
	}
	out := make([]byte, len(s)*count)
	for filled := copy(out, s); filled < len(out); {
		filled += copy(out[filled:], out[:filled])
	}
	return out
}

// Map returns s with each rune mapped, or nil if that changes nothing.
func Map(mapping func(rune) rune, s string) (out []byte) {
	for at, old := range s {
		r := mapping(old)
		if out == nil {
			// A stray byte changes even if its rune stays.
			if r == old && (r != utf8.RuneError || len(s)-at >= 3 && s[at:at+3] == "\uFFFD") {
				continue
			}
			out = append(Room(len(s)+utf8.UTFMax), s[:at]...)
		}
		if uint32(r) < utf8.RuneSelf {
			out = append(out, byte(r))
		} else if r > 0 {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// Title is Map with the first letter of each word in title case.
func Title(s string) []byte {
	inWord := false
	return Map(func(r rune) rune {
		first := !inWord
		inWord = r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r)
		if first {
			return unicode.ToTitle(r)
		}
		return r
	}, s)
}

// First returns the offset of the first rune for which f is want, or else len(s).
func First(s string, f func(rune) bool, want bool) int {
	for at, r := range s {
		if f(r) == want {
			return at
		}
	}
	return len(s)
}

// Last returns the bounds of the last rune for which f is want, or else -1 and 0.
func Last(s string, f func(rune) bool, want bool) (start, end int) {
	for end = len(s); end > 0; {
		r, width := utf8.DecodeLastRuneInString(s[:end])
		if f(r) == want {
			return end - width, end
		}
		end -= width
	}
	return -1, 0
}
