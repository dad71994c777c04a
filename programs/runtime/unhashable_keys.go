// A key that cannot be hashed panics even in an empty map, where Go has other words for it.
package main

import (
	"fmt"
	"runtime"
)

func try(f func()) {
	defer func() { fmt.Println(recover().(runtime.Error)) }()
	f()
}

func main() {
	var missing map[any]int
	empty, filled := map[any]int{}, map[[1]any]int{{1}: 1}
	try(func() { _ = missing[[]int{}] })
	try(func() { delete(empty, func() {}) })
	try(func() { empty[[]int{}] = 1 })
	try(func() { _ = filled[[1]any{empty}] })
	try(func() { delete(filled, [1]any{empty}) })
}
