// A value stays in its function's frame unless a pointer to it outlives the call.
//
//	goesc run --stats -gcflags=-l programs/tour/1_returned.go
package main

import "fmt"

type Point struct{ X, Y int }

// The caller gets a copy, so p can stay on the stack.
func byValue(n int) Point {
	p := Point{n, n}
	return p
}

// The caller gets p's address, so p moves to the heap: one object for each call.
// With inlining on, the body is copied into main, where nothing outlives p, and those objects vanish.
func byPointer(n int) *Point {
	p := Point{n, n}
	return &p
}

// Neither & nor new means the heap by itself.
func keptLocal(n int) int {
	p := new(Point)
	p.X = n
	return p.X
}

func main() {
	sum := 0
	for i := range 1000 {
		sum += byValue(i).X + byPointer(i).X + keptLocal(i)
	}
	fmt.Println(sum)
}
