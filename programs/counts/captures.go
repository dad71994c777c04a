// Closures in loops. A variable that a loop or a select sets is captured by reference from an inner loop.
package main

import (
	"fmt"
	"slices"
	"testing"
)

var (
	kept   func() int
	values     = []int{1, 2}
	queue      = make(chan int, 1)
	boxed  any = 1
)

func count(name string, f func()) { fmt.Println(name, int(testing.AllocsPerRun(10, f))) }

func main() {
	count("same loop", func() {
		for _, v := range values {
			kept = func() int { return v }
		}
	})
	count("key", func() {
		for i := range 2 {
			for range 2 {
				kept = func() int { return i }
			}
		}
	})
	count("value", func() {
		for _, v := range values {
			for range 2 {
				kept = func() int { return v }
			}
		}
	})
	count("received", func() {
		queue <- 1
		select {
		case v := <-queue:
			for range 2 {
				kept = func() int { return v }
			}
		default:
		}
	})
	count("type case", func() {
		switch v := boxed.(type) {
		case int:
			for range 2 {
				kept = func() int { return v }
			}
		}
	})
	count("deferred in a range over a function", func() {
		for v := range slices.Values(values) {
			defer func() { boxed = v }()
		}
	})
	count("declared", func() {
		v := values[0]
		for range 2 {
			kept = func() int { return v }
		}
	})
}
