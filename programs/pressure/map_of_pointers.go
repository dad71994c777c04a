// A map holds pointers.
package main

import "fmt"

type order struct{ id, count, cents int }

func main() {
	total, orders := 0, map[int]*order{}
	for id := range 1000000 {
		orders[id%500] = &order{id, id % 7, id % 100}
		o := orders[id%500/2]
		total += o.count * o.cents
	}
	fmt.Println(total)
}
