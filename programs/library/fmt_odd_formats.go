// Malformed and unusual formats: indexes, stars, missing and surplus operands. The random ones are seeded, and are
// summed up in checksums; any argument prints them all.
package main

import (
	"fmt"
	"os"
)

var pieces = []string{
	"%", "%", "%", "%", "[", "]", "[1]", "[2]", "[3]", "[0]", "[9]", "*", "*", ".", ".", "0", "3", "-", "+", "#", " ",
	"d", "d", "s", "v", "x", "f", "é", "\xff", "99999999",
}

var operands = [][]any{{}, {4}, {-5, 2, "str"}, {"a", uint8(3), 1.5, nil}, {2000000, []int{1}, 6}}

func main() {
	for _, format := range []string{
		"%", "%.", "%!", "%%|%5%", "%[2]d %[1]d %d", "%[3]*.[2]*[1]d", "%*d|%d", "%.*d", "%[5]d", "%[x]d", "%[1]2d",
		"%.[2]d", "%[", "%[]", "plain", "%d %d %d %d", "%123456789d",
	} {
		fmt.Printf("%-16s %s\n", format, fmt.Sprintf(format, 12, 3, -6))
	}

	state := uint32(1)
	random := func(n int) int {
		state = state*1664525 + 1013904223
		return int(state>>8) % n
	}
	for range 10 {
		sum := uint32(0)
		for range 500 {
			format := "%"
			for range random(8) {
				format += pieces[random(len(pieces))]
			}
			text := fmt.Sprintf(format, operands[random(len(operands))]...)
			if len(os.Args) > 1 {
				fmt.Printf("%q %q\n", format, text)
			}
			for i := range min(len(text), 200) {
				sum = sum*31 + uint32(text[i])
			}
		}
		fmt.Printf("%08x\n", sum)
	}
}
