// Two collections empty a pool that nobody touches, whether the program asks for them or not.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"weak"
)

var pool sync.Pool
var sink []byte

//go:noinline
func put() weak.Pointer[[64]int] {
	item := new([64]int)
	pool.Put(item)
	return weak.Make(item)
}

func main() {
	item := put()
	runtime.GC()
	runtime.GC()
	fmt.Println(item.Value() == nil)

	item = put()
	for range 100 {
		sink = make([]byte, 1<<20)
	}
	fmt.Println(item.Value() == nil)
}
