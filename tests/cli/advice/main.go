// Runs the before or the after function of one of the other files, which give the same results.
package main

import (
	"fmt"
	"os"
)

func main() {
	step, sum := before, 0
	if os.Args[1] == "after" {
		step = after
	}
	for i := range 1000 {
		sum += step(i)
	}
	fmt.Println(sum)
}
