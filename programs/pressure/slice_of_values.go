// A slice holds values.
package main

import "fmt"

type order struct{ id, count, cents int }

func main() {
	total, orders := 0, make([]order, 1000)
	for round := range 1000 {
		for id := range orders {
			orders[id] = order{id, round % 7, id % 100}
		}
		for _, o := range orders {
			total += o.count * o.cents
		}
	}
	fmt.Println(total)
}
