// x.f = append(x.f, v) works wherever x lives: in registers, in a frame or behind a pointer.
package main

import "fmt"

type small struct{ items []int }

type large struct {
	padding [32]int
	small
}

func main() {
	var inRegisters small
	var single [1][]int
	var inFrame large
	behindPointer := new(small)
	for i := range 5 {
		inRegisters.items = append(inRegisters.items, i, len(inRegisters.items))
		single[0] = append(single[0], i)
		inFrame.items = append(inFrame.items, i)
		behindPointer.items = append(behindPointer.items, i)
	}
	fmt.Println(inRegisters.items, single[0], inFrame.items, behindPointer.items)
}
