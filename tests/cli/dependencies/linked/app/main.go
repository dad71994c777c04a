// Functions and variables that a //go:linkname gives the same symbol are one thing.
package main

import (
	"fmt"
	"unsafe"

	lib "example.com/lib.v2"
)

//go:linkname pulled example.com/lib%2ev2.secret
var pulled int

//go:linkname pushed example.com/lib%2ev2.awaited
var pushed = []string{"a", "b"}

// Only the library imports this package.
//
//go:linkname distant example.com/lib.v2/inner.table
var distant map[string]int

// The library pulls these, and starts before this package does.
var version = "1.0"
var computed = fmt.Sprint("later")
var kept *int

// The symbol needn't be any package's, the directive needn't be beside the declaration, and the types may differ.
var untyped unsafe.Pointer

//go:linkname untyped somewhere

type point struct{ x, y int }

//go:linkname supply example.com/lib%2ev2.promised
func supply(take func(*int), n int) { take(&n) }

//go:noinline
func keep(n int) { kept = &n }

func main() {
	fmt.Println(lib.AtStart, version, computed)
	pulled++
	pushed[0] = "c"
	distant["k"]++
	fmt.Println(pulled, lib.Report())
	fmt.Println(*(*point)(untyped))
	untyped = unsafe.Pointer(&point{3, 4})
	supply(func(*int) {}, 0)
	keep(5)
	fmt.Println(lib.Use())
}
