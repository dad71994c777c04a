// Panics nest, replace one another, and cannot cancel Goexit.
package main

import (
	"fmt"
	"runtime"
)

func run(name string, body func()) {
	done := make(chan bool)
	go func() {
		defer close(done)
		defer func() { fmt.Println(name, "ends with", recover()) }()
		body()
		fmt.Println(name, "returned")
	}()
	<-done
}

func deep(n int, bottom func()) {
	var ballast [40]int
	if n == 0 {
		bottom()
	}
	deep(n-1, bottom)
	fmt.Println(ballast)
}

func count(yield func(int) bool) {
	defer fmt.Println("iterator's own")
	_ = yield(1) && yield(2)
}

func main() {
	run("replaced", func() {
		defer func() { panic("second") }()
		panic("first")
	})
	run("nested", func() {
		defer func() {
			defer func() { fmt.Println("inner:", recover()) }()
			panic("inner")
		}()
		panic("outer")
	})
	run("recovered during Goexit", func() {
		defer func() { fmt.Println("got", recover()) }()
		defer func() { panic("late") }()
		runtime.Goexit()
	})
	run("Goexit during a panic", func() {
		defer runtime.Goexit()
		panic("dropped")
	})
	run("nil deferred", func() {
		var f func()
		defer f()
		fmt.Println("reached")
	})
	run("far down", func() {
		for range 3 {
			func() {
				defer func() { fmt.Println(recover()) }()
				deep(500, func() { panic("bottom") })
			}()
		}
	})
	run("deferred in a range body", func() {
		for i := range count {
			defer fmt.Println("body", i)
		}
		fmt.Println("after the loop")
	})
	run("closed under a sender", func() {
		c := make(chan int)
		go close(c)
		c <- 1
	})
}
