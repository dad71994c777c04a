// Package strings searches, cuts and rewrites UTF-8 text.
package strings

import "internal/text"

//go:noescape
func Compare(a, b string) int

//go:noescape
func EqualFold(s, t string) bool

//go:noescape
func Count(s, substr string) int

//go:noescape
func Index(s, substr string) int

//go:noescape
func IndexByte(s string, c byte) int

//go:noescape
func IndexRune(s string, r rune) int

//go:noescape
func IndexAny(s, chars string) int

//go:noescape
func LastIndex(s, substr string) int

//go:noescape
func LastIndexByte(s string, c byte) int

//go:noescape
func LastIndexAny(s, chars string) int

func IndexFunc(s string, f func(rune) bool) int {
	if at := text.First(s, f, true); at < len(s) {
		return at
	}
	return -1
}

func LastIndexFunc(s string, f func(rune) bool) int {
	at, _ := text.Last(s, f, true)
	return at
}

func Contains(s, substr string) bool { return Index(s, substr) >= 0 }

func ContainsAny(s, chars string) bool { return IndexAny(s, chars) >= 0 }

func ContainsRune(s string, r rune) bool { return IndexRune(s, r) >= 0 }

func ContainsFunc(s string, f func(rune) bool) bool { return IndexFunc(s, f) >= 0 }

func HasPrefix(s, prefix string) bool { return len(prefix) <= len(s) && prefix == s[:len(prefix)] }

func HasSuffix(s, suffix string) bool {
	return len(suffix) <= len(s) && suffix == s[len(s)-len(suffix):]
}
