// A function without a body is the one that its //go:linkname names.
package main

import (
	"fmt"
	"time"
	_ "unsafe"
)

//go:linkname now runtime.nanotime
func now() int64

//go:linkname below runtime.fastrandn
func below(n uint32) uint32

func main() {
	asValue := now
	start := asValue()
	time.Sleep(time.Millisecond)
	fmt.Println(now()-start >= 1e6)
	seen := map[uint32]bool{}
	for range 200 {
		seen[below(3)] = true
	}
	fmt.Println(seen)
}
