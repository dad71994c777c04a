// Advice: from an array on the stack
package main

func before(i int) int {
	row := make([]int, 10+i%7)
	row[9] = i
	return row[9] + len(row)
}

func after(i int) int {
	row := make([]int, 0, 64)
	if n := 10 + i%7; n <= cap(row) {
		row = row[:n]
	} else {
		row = make([]int, n)
	}
	row[9] = i
	return row[9] + len(row)
}
