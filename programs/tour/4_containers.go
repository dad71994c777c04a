// A pointer that is put in a slice, a map or a channel escapes, even if the container is local.
// A container of values needs no object for each element.
//
//	goesc run --stats programs/tour/4_containers.go
package main

import "fmt"

type Item struct{ ID, Weight int }

func main() {
	values := make([]Item, 0, 1000)
	pointers := make([]*Item, 0, 1000)
	byID := make(map[int]*Item)
	queue := make(chan *Item, 1)

	sum := 0
	for i := range 1000 {
		values = append(values, Item{i, 1})
		pointers = append(pointers, &Item{i, 2})
		byID[i%4] = &Item{i, 3}
		queue <- &Item{i, 4}
		sum += values[i].Weight + pointers[i].Weight + byID[i%4].Weight + (<-queue).Weight
	}
	fmt.Println(sum)
}
