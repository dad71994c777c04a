// Package bytes does for byte slices what package strings does for strings, mostly by viewing them as strings.
package bytes

import (
	"internal/text"
	"strings"
)

func Equal(a, b []byte) bool { return string(a) == string(b) }

func Compare(a, b []byte) int { return text.Compare(text.View(a), text.View(b)) }

func EqualFold(s, t []byte) bool { return strings.EqualFold(text.View(s), text.View(t)) }

func Count(s, sep []byte) int { return strings.Count(text.View(s), text.View(sep)) }

func Index(s, sep []byte) int { return strings.Index(text.View(s), text.View(sep)) }

func IndexByte(b []byte, c byte) int { return text.IndexByte(b, c) }

func IndexRune(s []byte, r rune) int { return strings.IndexRune(text.View(s), r) }

func IndexAny(s []byte, chars string) int { return strings.IndexAny(text.View(s), chars) }

func IndexFunc(s []byte, f func(r rune) bool) int { return strings.IndexFunc(text.View(s), f) }

func LastIndex(s, sep []byte) int { return strings.LastIndex(text.View(s), text.View(sep)) }

func LastIndexByte(s []byte, c byte) int { return strings.LastIndexByte(text.View(s), c) }

func LastIndexAny(s []byte, chars string) int { return strings.LastIndexAny(text.View(s), chars) }

func LastIndexFunc(s []byte, f func(r rune) bool) int { return strings.LastIndexFunc(text.View(s), f) }

func Contains(b, subslice []byte) bool { return Index(b, subslice) >= 0 }

func ContainsAny(b []byte, chars string) bool { return IndexAny(b, chars) >= 0 }

func ContainsRune(b []byte, r rune) bool { return IndexRune(b, r) >= 0 }

func ContainsFunc(b []byte, f func(rune) bool) bool { return IndexFunc(b, f) >= 0 }

func HasPrefix(s, prefix []byte) bool { return strings.HasPrefix(text.View(s), text.View(prefix)) }

func HasSuffix(s, suffix []byte) bool { return strings.HasSuffix(text.View(s), text.View(suffix)) }
