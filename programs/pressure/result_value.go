// A constructor that isn't inlined returns a value.
package main

import "fmt"

type order struct{ id, count, cents int }

//go:noinline
func newOrder(id int) order { return order{id, id % 7, id % 100} }

func main() {
	total := 0
	for id := range 1000000 {
		o := newOrder(id)
		total += o.count * o.cents
	}
	fmt.Println(total)
}
