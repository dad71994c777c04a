// Past each of the limits on regions, objects go to the heap, and may point back into regions and frames.
package main

import "fmt"

type link struct {
	next  *link
	value *int
	pad   [100]int
}

//go:noinline
func push(list *link, n int) *link { return &link{next: list, value: &n} }

func total(list *link) (sum int) {
	for ; list != nil; list = list.next {
		sum += *list.value
	}
	return sum
}

func oneFullRegion() int {
	first := 7
	list := &link{value: &first}
	for i := range 9000 {
		list = push(list, i)
	}
	return total(list)
}

func manyRegions(depth, size int) int {
	if depth == 0 {
		return oneFullRegion()
	}
	mine := make([]*link, size)
	mine[size-1] = push(nil, depth)
	return manyRegions(depth-1, size) + total(mine[size-1])
}

func main() {
	fmt.Println(oneFullRegion(), manyRegions(1500, 5), manyRegions(12, 100_000), manyRegions(2, 200_000))
}
