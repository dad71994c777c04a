// Package bytealg gives packages in a Go installation the searches that Go writes in assembly.
package bytealg

import "strings"

// Callers use these to choose between IndexString and a loop of their own. IndexString is always the better.
const (
	MaxLen        = 1 << 62
	MaxBruteForce = 1 << 62
)

func Cutover(n int) int { return 0 }

func CountString(s string, c byte) int {
	n := 0
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}

func IndexByteString(s string, c byte) int     { return strings.IndexByte(s, c) }
func LastIndexByteString(s string, c byte) int { return strings.LastIndexByte(s, c) }
func IndexString(s, sub string) int            { return strings.Index(s, sub) }
func IndexRabinKarp(s, sub string) int         { return strings.Index(s, sub) }
