// Compares strings by dynamic programming: edit distance over runes, and the longest common subsequence over bytes.
package main

import "fmt"

func editDistance(a, b []rune) int {
	previous, current := make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			current[j] = min(previous[j]+1, current[j-1]+1, previous[j-1]+cost)
		}
		previous, current = current, previous
	}
	return previous[len(b)]
}

func commonLength(a, b string) int32 {
	table := make([][]int32, len(a)+1)
	for i := range table {
		table[i] = make([]int32, len(b)+1)
	}
	for i := range len(a) {
		for j := range len(b) {
			if a[i] == b[j] {
				table[i+1][j+1] = table[i][j] + 1
			} else {
				table[i+1][j+1] = max(table[i][j+1], table[i+1][j])
			}
		}
	}
	return table[len(a)][len(b)]
}

func main() {
	letters := []rune("abcdeéfgh ")
	seed := 5
	text := func() string {
		runes := make([]rune, 300)
		for i := range runes {
			seed = seed * 48271 % 2147483647
			runes[i] = letters[seed%len(letters)]
		}
		return string(runes)
	}
	edits, common := 0, 0
	for range 100 {
		a, b := text(), text()
		edits += editDistance([]rune(a), []rune(b))
		common += int(commonLength(a, b))
	}
	fmt.Println(edits, common)
}
