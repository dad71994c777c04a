// The other goroutines go on after main calls Goexit, and then nothing is left.
package main

import (
	"fmt"
	"runtime"
)

func main() {
	go fmt.Println("still running")
	runtime.Goexit()
}
