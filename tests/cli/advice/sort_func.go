// Advice: slices.SortFunc
package main

import (
	"slices"
	"sort"
)

func before(i int) int {
	list := []int{i % 7, i % 5, i % 3}
	sort.Slice(list, func(a, b int) bool { return list[a] < list[b] })
	return list[1]
}

func after(i int) int {
	list := []int{i % 7, i % 5, i % 3}
	slices.SortFunc(list, func(a, b int) int { return a - b })
	return list[1]
}
