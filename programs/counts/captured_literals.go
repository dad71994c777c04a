// A constant is followed into a closure, and a struct or array literal is not.
package main

import (
	"fmt"
	"testing"
)

type pair struct {
	id   int
	name string
}

var sink any

//go:noinline
func keep(x any) { sink = x }

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(5, f)) }

func main() {
	number, record, array := 1000, pair{1000, "a"}, [2]int{1000, 2}
	count("captured constant", func() { keep(number) })
	count("captured struct", func() { keep(record) })
	count("captured array", func() { keep(array) })
	count("copy of captured", func() { own := record; keep(own) })
	count("copy of own", func() { first := pair{1000, "a"}; second := first; keep(second) })
	count("called at once", func() { own := pair{1000, "a"}; func() { keep(own) }() })
}
