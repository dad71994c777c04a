// Package utf8 converts between runes and UTF-8. A byte that starts no valid sequence reads as RuneError, one byte wide.
package utf8

const (
	RuneError = '\uFFFD'
	RuneSelf  = 0x80
	MaxRune   = '\U0010FFFF'
	UTFMax    = 4
)

func DecodeRune(p []byte) (r rune, size int) {
	if len(p) == 0 || p[0] >= RuneSelf {
		return decodeBytes(p)
	}
	return rune(p[0]), 1
}

func DecodeRuneInString(s string) (r rune, size int) {
	if len(s) == 0 || s[0] >= RuneSelf {
		return decodeString(s)
	}
	return rune(s[0]), 1
}

//go:noescape
func decodeBytes(p []byte) (r rune, size int)

//go:noescape
func decodeString(s string) (r rune, size int)

//go:noescape
func DecodeLastRune(p []byte) (r rune, size int)

//go:noescape
func DecodeLastRuneInString(s string) (r rune, size int)

//go:noescape
func FullRune(p []byte) bool

//go:noescape
func FullRuneInString(s string) bool

//go:noescape
func RuneCount(p []byte) int

//go:noescape
func RuneCountInString(s string) (n int)

//go:noescape
func Valid(p []byte) bool

//go:noescape
func ValidString(s string) bool

func RuneStart(b byte) bool { return b>>6 != 2 }

func ValidRune(r rune) bool { return uint32(r) <= MaxRune && r&^0x7FF != 0xD800 }

func RuneLen(r rune) int {
	switch {
	case uint32(r) < RuneSelf:
		return 1
	case !ValidRune(r):
		return -1
	case r < 1<<11:
		return 2
	case r < 1<<16:
		return 3
	}
	return 4
}

func EncodeRune(p []byte, r rune) int {
	if uint32(r) < RuneSelf {
		p[0] = byte(r)
		return 1
	}
	encoded := string(r)
	_ = p[len(encoded)-1]
	return copy(p, encoded)
}

func AppendRune(p []byte, r rune) []byte {
	if uint32(r) < RuneSelf {
		return append(p, byte(r))
	}
	return append(p, string(r)...)
}
