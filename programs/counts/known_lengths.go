// The length of a slice literal is a constant in make, and nowhere else.
package main

import (
	"fmt"
	"testing"
)

var (
	number int
	one    = 1
	sink   any
)

func doubled(s []int) int {
	copied := make([]int, len(s))
	copy(copied, s)
	return 2 * copied[one]
}

func next() int { number++; return number }

func count(name string, f func()) { fmt.Println(name, int(testing.AllocsPerRun(10, f))) }

func main() {
	count("length", func() { s := []int{1, 2, 3, 4, 5}; number = make([]int, len(s))[one] })
	count("capacity", func() { s := []int{1, 2, 3, 4, 5}; number = cap(make([]int, 0, len(s))) })
	count("through a local", func() { s := []int{9: 1}; n := len(s); number = make([]int, int64(n))[one] })
	count("through a parameter", func() { number = doubled([]int{1, 2, 3, 4, 5}) })
	count("cap of it", func() { s := []int{1, 2, 3, 4, 5}; number = make([]int, cap(s))[one] })
	count("in a sum", func() { s := []int{1, 2, 3, 4, 5}; number = make([]int, len(s)+1)[one] })
	count("reassigned", func() { s := []int{1, 2, 3, 4, 5}; s = append(s, 6); number = make([]int, len(s))[5] })
	count("boxed", func() { s := []int{300: 1}; sink = len(s) })
	count("in a closure", func() {
		s := []int{1, 2, 3, 4, 5}
		defer func() { number = make([]int, len(s))[one] }()
	})
	count("with effects", func() { number = 0; t := make([]int, len([]int{4: next()})); t[number+3] = 1; t[number-1] = 1 })
}
