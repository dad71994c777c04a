// Which variables share a heap object.
package main

import (
	"fmt"
	"testing"
)

type point struct{ x, y int }

var (
	sink     any
	number   int
	text     string
	flag     bool
	pointer  = new(int)
	numbers  = make([]int, 1000)
	one      = 1
	big      = 1000
	zero     = 0
	longText = "0123456789012345678901234567890123456789"
	byText   = map[string]int{}
)

//go:noinline
func useText(x string) int { return len(x) }

func plusOne(x int) int { return x + one }

func addressOf(x int) *int { return &x }

//go:noinline
func twoParameters(a, b int) { pointer, pointer = &a, &b }

//go:noinline
func parameterAndResult(a int) (b int) {
	c := 1
	pointer, pointer, pointer = &a, &b, &c
	return
}

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(10, f)) }

func main() {
	count("merge 3", func() { a, b, c := 1, 2, 3; pointer = &a; pointer = &b; pointer = &c })
	count("merge call", func() { a := 1; pointer = &a; useText(""); b := 2; pointer = &b })
	count("merge if", func() {
		a := 1
		pointer = &a
		if one == 2 {
			number++
		}
		b := 2
		pointer = &b
	})
	count("merge index", func() { a := 1; pointer = &a; number = numbers[zero]; b := 2; pointer = &b })
	count("merge nostore", func() {
		a := 1
		b := 2
		c := 3
		d := 4
		pointer = &a
		pointer = &b
		pointer = &c
		pointer = &d
	})
	count("merge store between", func() { a := 1; pointer = &a; b := 2; pointer = &b })
	count("merge call between", func() { a := 1; useText(""); b := 2; pointer = &a; pointer = &b })
	count("merge bytes", func() {
		var a, b, c byte
		var d int
		sink = &a
		sink = &b
		sink = &c
		pointer = &d
	})
	count("merge align", func() {
		var a byte
		var d int
		var b byte
		sink = &a
		sink = &b
		pointer = &d
	})
	count("merge new", func() { a, b := new(int), new(int); pointer = a; pointer = b })
	count("merge 16", func() {
		var a point
		var d int
		var e int
		sink = &a
		pointer = &d
		pointer = &e
	})
	count("merge 8 16 8", func() {
		var d int
		var a point
		var e int
		sink = &a
		pointer = &d
		pointer = &e
	})
	count("merge 8 24 8", func() {
		var d int
		var a [3]int
		var e int
		sink = &a
		pointer = &d
		pointer = &e
	})
	count("merge 8 ptr 8", func() {
		var d int
		var a *int
		var e int
		sink = &a
		pointer = &d
		pointer = &e
	})
	count("merge 8 0 8", func() {
		var d int
		var a struct{}
		var e int
		sink = &a
		pointer = &d
		pointer = &e
	})
	count("merge div", func() { a := big / one; b := 2; pointer = &a; pointer = &b })
	count("merge deref", func() { a := *pointer; b := 2; pointer = &a; pointer = &b })
	count("merge and", func() { a := 1; flag = flag && one > 2; b := 2; pointer = &a; pointer = &b })
	count("merge map", func() { a := byText["a"]; b := 2; pointer = &a; pointer = &b })
	count("merge append", func() { a := 1; numbers = append(numbers[:0], 1); b := 2; pointer = &a; pointer = &b })
	count("merge params", func() { twoParameters(1, 2) })
	count("merge results", func() { parameterAndResult(1) })
	count("merge for", func() {
		for i, j := 0, 0; i < 3; i++ {
			pointer = &i
			pointer = &j
		}
	})
	count("merge range", func() {
		for i, j := range [3]int{} {
			pointer = &i
			pointer = &j
		}
	})
	count("merge inl", func() { a := 1; number = plusOne(2); b := 2; pointer = &a; pointer = &b })
	count("merge inl2", func() { pointer = addressOf(1); pointer = addressOf(2) })
	count("merge assert", func() {
		var i any = sink
		a := 1
		sink = 1
		number = sink.(int)
		b := 2
		pointer = &a
		pointer = &b
		sink = i
	})
	count("merge min", func() { a := min(one, big); b := 2; pointer = &a; pointer = &b })
	count("merge shift", func() { a := 1 << one; b := 2; pointer = &a; pointer = &b })
	count("merge slice", func() { a := len(longText[one:]); b := 2; pointer = &a; pointer = &b })
	count("merge streq", func() { a := longText == text; b := 2; sink = &a; pointer = &b })
}
