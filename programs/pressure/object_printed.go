// An object is printed, on a path that is never taken.
package main

import "fmt"

type order struct{ id, count, cents int }

func main() {
	total := 0
	for id := range 1000000 {
		o := &order{id, 1 + id%7, id % 100}
		if o.count == 0 {
			fmt.Println("empty:", o)
		}
		total += o.count * o.cents
	}
	fmt.Println(total)
}
