// Some time after a collection, a program that only waits has given its dead heap back to the system.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

var kept [][]byte

func residentPages() (pages int) {
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), new(int), &pages)
	return pages
}

func main() {
	for range 150_000 {
		kept = append(kept, make([]byte, 1024))
		kept[len(kept)-1][0] = 1
	}
	peak := residentPages()
	kept = nil
	runtime.GC()
	runtime.GC()
	for tries := 0; tries < 600 && residentPages() > peak/2; tries++ {
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Println(residentPages() <= peak/2)
}
