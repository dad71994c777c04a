// Size alone can send an object to the heap: over 64 KiB for make, new and &T{}, and over 128 KiB for a variable.
//
//	goesc run --stats programs/tour/7_too_large.go
package main

import "fmt"

func fits() int {
	buffer := make([]byte, 64<<10)
	return copy(buffer, "go")
}

func oneByteMore() int {
	buffer := make([]byte, 64<<10+1)
	return copy(buffer, "go")
}

func main() {
	sum := 0
	for range 1000 {
		sum += fits() + oneByteMore()
	}
	fmt.Println(sum)
}
