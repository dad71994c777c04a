// A select that blocks with several cases on one channel chooses among them at random too.
package main

import (
	"fmt"
	"runtime"
)

func main() {
	bits := make(chan int)
	go func() {
		for {
			select {
			case bits <- 0:
			case bits <- 1:
			}
		}
	}()
	ones := 0
	for range 200 {
		runtime.Gosched()
		ones += <-bits
	}
	fmt.Println(ones > 40, ones < 160)
}
