// A clone has the tables of its original, however few entries are left, and shares no memory with it.
package main

import (
	"fmt"
	"maps"
	"testing"
)

var sink map[int]int

func main() {
	for _, size := range []int{0, 3, 8, 9, 100, 800} {
		m := map[int]int{}
		for i := range size {
			m[i] = i
		}
		full := testing.AllocsPerRun(3, func() { sink = maps.Clone(m) })
		maps.DeleteFunc(m, func(key, _ int) bool { return key > 0 })
		fmt.Println(size, full, testing.AllocsPerRun(3, func() { sink = maps.Clone(m) }), len(sink))
	}
	hinted := make(map[int]int, 5000)
	fmt.Println(testing.AllocsPerRun(3, func() { sink = maps.Clone(hinted) }))

	boxed := map[[20]int][20]int{}
	for i := range 3000 {
		boxed[[20]int{i}] = [20]int{1}
	}
	copied := maps.Clone(boxed)
	for key := range copied {
		copied[key] = [20]int{2}
	}
	copied[[20]int{-1}] = [20]int{}
	fmt.Println(len(boxed), len(copied), boxed[[20]int{7}][0], copied[[20]int{7}][0])
}
