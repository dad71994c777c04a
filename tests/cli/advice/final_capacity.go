// Advice: where n is the final length
package main

var kept []int

func before(i int) int {
	kept = nil
	for k := range 100 {
		kept = append(kept, i+k)
	}
	return kept[99]
}

func after(i int) int {
	kept = make([]int, 0, 100)
	for k := range 100 {
		kept = append(kept, i+k)
	}
	return kept[99]
}
