// Advice: one at a time
package main

import "strings"

func before(int) (letters int) {
	for _, part := range strings.Split("a,bb,ccc", ",") {
		letters += len(part)
	}
	return letters
}

func after(int) (letters int) {
	for part := range strings.SplitSeq("a,bb,ccc", ",") {
		letters += len(part)
	}
	return letters
}
