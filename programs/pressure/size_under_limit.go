// A slice is just under the limit of 64 KiB for the stack.
package main

import "fmt"

func main() {
	total := 0
	for id := range 20000 {
		counts := make([]int, 8192)
		counts[id%8192] = id
		total += counts[id%4096]
	}
	fmt.Println(total)
}
