// Advice: with its size
package main

func before(i int) int {
	squares := map[int]int{}
	for k := range 200 {
		squares[k] = k * i
	}
	return squares[7]
}

func after(i int) int {
	squares := make(map[int]int, 200)
	for k := range 200 {
		squares[k] = k * i
	}
	return squares[7]
}
