// Advice: Call Grow
package main

import "strings"

func before(int) int {
	var text strings.Builder
	for range 50 {
		text.WriteString("word ")
	}
	return len(text.String())
}

func after(int) int {
	var text strings.Builder
	text.Grow(250)
	for range 50 {
		text.WriteString("word ")
	}
	return len(text.String())
}
