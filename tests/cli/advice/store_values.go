// Advice: Store values and not pointers
package main

type point struct{ x, y int }

func before(i int) int {
	byName := map[string]*point{"a": {i, 2}}
	return byName["a"].x
}

func after(i int) int {
	byName := map[string]point{"a": {i, 2}}
	return byName["a"].x
}
