// A closure that outlives its function takes the variables that it changes to the heap.
//
//	goesc run --stats -gcflags=-l programs/tour/6_closures.go
package main

import "fmt"

// The closure and count both escape: two heap objects for each call.
func counter() func() int {
	count := 0
	return func() int {
		count++
		return count
	}
}

func twice(f func()) { f(); f() }

// twice keeps nothing, so this closure and its variable stay in the frame.
func countTwice() int {
	count := 0
	twice(func() { count++ })
	return count
}

func main() {
	sum := 0
	for range 1000 {
		sum += counter()() + countTwice()
	}
	fmt.Println(sum)
}
