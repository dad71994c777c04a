// A channel carries values.
package main

import "fmt"

type order struct{ id, count, cents int }

func main() {
	orders := make(chan order, 64)
	go func() {
		for id := range 1000000 {
			orders <- order{id, id % 7, id % 100}
		}
		close(orders)
	}()
	total := 0
	for o := range orders {
		total += o.count * o.cents
	}
	fmt.Println(total)
}
