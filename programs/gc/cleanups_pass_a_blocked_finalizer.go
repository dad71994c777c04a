// Cleanups run while a finalizer is blocked.
package main

import (
	"fmt"
	"runtime"
	"time"
)

func collectUntil(done chan bool) {
	for {
		runtime.GC()
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

func main() {
	blocked, cleaned := make(chan bool), make(chan bool)
	runtime.SetFinalizer(new([8]int), func(*[8]int) { close(blocked); select {} })
	collectUntil(blocked)
	runtime.AddCleanup(new([8]int), func(int) { close(cleaned) }, 0)
	collectUntil(cleaned)
	fmt.Println("cleaned")
}
