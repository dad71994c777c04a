// A run-time panic makes an object only if it has operands to hold.
package main

import (
	"fmt"
	"testing"
)

var (
	number, zero int
	values       = []int{1}
	pointer      *int
	table        map[int]int
	boxed        any = "text"
	caught       error
	text         string
)

func try(f func()) {
	defer func() { caught = recover().(error) }()
	f()
}

func count(name string, f func()) { fmt.Println(name, int(testing.AllocsPerRun(10, f))) }

func main() {
	count("index", func() { try(func() { number = values[zero+1] }) })
	count("slice", func() { try(func() { values = values[zero+2:] }) })
	count("nil", func() { try(func() { number = *pointer }) })
	count("division", func() { try(func() { number /= zero }) })
	count("nil map", func() { try(func() { table[0] = 1 }) })
	count("assertion", func() { try(func() { number = boxed.(int) }) })
	count("index message", func() { try(func() { number = values[zero+1] }); text = caught.Error() })
	count("nil message", func() { try(func() { number = *pointer }); text = caught.Error() })
}
