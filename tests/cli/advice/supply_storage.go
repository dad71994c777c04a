// Advice: Let the caller supply the storage
package main

//go:noinline
func pair(i int) []int { return []int{i, i + 1} }

//go:noinline
func appendPair(to []int, i int) []int { return append(to, i, i+1) }

var scratch []int

func before(i int) int { return pair(i)[1] }

func after(i int) int {
	scratch = appendPair(scratch[:0], i)
	return scratch[1]
}
