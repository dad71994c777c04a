// Printing a slice that holds itself overflows the stack, as in Go.
package main

import "fmt"

func main() {
	loop := []any{nil}
	loop[0] = loop
	fmt.Println("before")
	fmt.Println(loop)
}
