// Advice: Use Bytes in place of Text
package main

import (
	"bufio"
	"strings"
)

var (
	lines = bufio.NewScanner(strings.NewReader(strings.Repeat("a line\n", 1000)))
	last  string
)

func before(int) int {
	lines.Scan()
	last = lines.Text()
	return len(last)
}

func after(int) int {
	lines.Scan()
	return len(lines.Bytes())
}
