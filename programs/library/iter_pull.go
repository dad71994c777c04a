// A pulled iterator runs only when asked, and its panic or Goexit reaches the asker.
package main

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
)

func count(yield func(int) bool) {
	defer fmt.Println("count ends")
	for n := 0; yield(n); n++ {
	}
}

func main() {
	before := runtime.NumGoroutine()
	next, stop := iter.Pull(count)
	fmt.Println(next())
	fmt.Println(next())
	stop()
	stop()
	fmt.Println(next())

	_, stop = iter.Pull(count)
	stop()

	pairs, _ := iter.Pull2(slices.All([]string{"a"}))
	fmt.Println(pairs())
	fmt.Println(pairs())
	fmt.Println(runtime.NumGoroutine() - before)

	func() {
		defer func() { fmt.Println(recover()) }()
		next, _ = iter.Pull(func(func(int) bool) { panic("inside") })
		next()
	}()
	fmt.Println(next())

	done := make(chan string)
	go func() {
		defer close(done)
		next, _ := iter.Pull(func(func(int) bool) { runtime.Goexit() })
		next()
		done <- "went on"
	}()
	fmt.Printf("%q\n", <-done)
}
