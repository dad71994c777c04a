package main

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	pairs = []string{"colour=red;size=large;shape=round;weight=light", "alone", "A=B"}
	kept  string
)

//go:noinline
func lookup(text, key string) string {
	rest := []byte(text) // edit: a string
	for len(rest) > 0 {
		pair := rest
		if end := bytes.IndexByte(rest, ';'); end >= 0 {
			pair, rest = rest[:end], rest[end+1:]
		} else {
			rest = rest[:0]
		}
		if bytes.HasPrefix(pair, []byte(key)) {
			return string(pair[len(key):]) // edit: a string
		}
	}
	return ""
}

func caseOnlyRead(i int) int { return hash(lookup(pairs[i%3], "size=")) }

func caseWritten(i int) int {
	b := []byte(pairs[0]) // no edit
	b[0] = byte(i)
	return hash(string(b))
}

func caseRangedOver(i int) (sum int) {
	b := []byte(pairs[0] + "é") // no edit
	for _, c := range b {
		sum += int(c)
	}
	b[0] = 0
	return sum
}

func caseRange(i int) (sum int) {
	for _, pair := range strings.Split(pairs[i%3], ";") { // edit: one at a time
		sum += hash(pair)
	}
	return sum
}

func caseRangeWithIndex(i int) (sum int) {
	for k, pair := range strings.Split(pairs[i%3], ";") { // no edit: SplitSeq
		sum += k * hash(pair)
	}
	return sum
}

func caseFirstPart(i int) int {
	key := strings.SplitN(pairs[i%3], "=", 2)[0] // edit: first part
	return hash(key)
}

func caseFirstPartAsOperand(i int) int {
	return hash(strings.Split(pairs[i%3], "=")[0]) // edit: first part
}

func caseIndexedParts(i int) int {
	parts := strings.Split(pairs[i%3], ";") // edit: on the stack
	return len(parts) + hash(parts[len(parts)-1])
}

func caseBuilder(i int) int {
	s := "start"
	for k := range 20 {
		s += pairs[(i+k)%3] // edit: strings.Builder
	}
	return hash(s)
}

func caseReadInLoop(i int) int {
	s := ""
	for len(s) < 99 {
		s += pairs[i%3] // no edit
	}
	return hash(s)
}

func caseFolded(i int) int {
	if strings.ToLower(pairs[2]) == "a=b" { // edit: another case
		return i
	}
	return 0
}

func caseNeverEqual(i int) int {
	if strings.ToLower(pairs[2]) == "A=B" { // no edit
		return i
	}
	return 0
}

//go:noinline
func parse(word string) (int, error) {
	if len(word) > 9 {
		return 0, fmt.Errorf("too long: %q", word[:9])
	}
	return len(word), nil
}

func caseClone(i int) int {
	n, _ := parse(string(digits[:2+i%5])) // edit: Copy it where it escapes
	return n
}

var digits = []byte("0123456789")
