// A slice is just over the limit of 64 KiB for the stack.
package main

import "fmt"

func main() {
	total := 0
	for id := range 20000 {
		counts := make([]int, 8193)
		counts[id%8192] = id
		total += counts[id%4096]
	}
	fmt.Println(total)
}
