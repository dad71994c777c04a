// An interface holds a pointer to a copy of its value. That copy escapes when the analysis can't see what will be done
// with it, as with the arguments of fmt.
//
//	goesc run --stats -gcflags=-l programs/tour/5_interfaces.go
package main

import (
	"fmt"
	"io"
)

type Size struct{ Width, Height int }

// v is only looked at, so its copy stays in the caller's frame.
func width(v any) int { return v.(Size).Width }

func main() {
	sum := 0
	for i := range 1000 {
		size := Size{i, i}
		sum += width(size)
		fmt.Fprintln(io.Discard, size)
	}
	fmt.Println(sum)
}
