// Advice: its room once, before the loop
package main

func before(i int) int {
	var list []int
	for k := range 20 {
		list = append(list, i+k)
	}
	return list[19]
}

func after(i int) int {
	list := make([]int, 0, 64)
	for k := range 20 {
		list = append(list, i+k)
	}
	return list[19]
}
