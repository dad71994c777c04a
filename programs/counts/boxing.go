// Which conversions to an interface allocate.
package main

import (
	"fmt"
	"testing"
)

type point struct{ x, y int }

type labelled struct {
	s string
	n int
}

type nested struct {
	p point
	a [2]int
	i any
}

type wrapped struct{ s string }

type padded struct {
	b bool
	_ struct{}
}

type real32 struct{ f float32 }

type twoBytes struct{ a, b byte }

type twoInts struct{ a, b int32 }

var (
	sink        any
	one         = 1
	zero        = 0
	longText    = "0123456789012345678901234567890123456789"
	globalPoint = point{1000, 2}
)

//go:noinline
func use(x any) bool { return x == nil }

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(10, f)) }

func main() {
	count("local struct", func() { p := point{1000, 2}; sink = p })
	count("local struct2", func() { p := point{1000, 2}; q := p; sink = q })
	count("local array", func() { p := [2]int{1000, 2}; sink = p })
	count("array lit", func() { sink = [2]int{1000, 2} })
	count("var zero struct", func() { var p point; sink = p })
	count("var zero int", func() { var p [4]int; sink = p })
	count("zero lit big", func() { sink = [400]int{} })
	count("zero lit local big", func() { p := [400]int{}; sink = p })
	count("zero lit local", func() { p := [4]int{}; sink = p })
	count("nested", func() { sink = nested{p: point{1, 2}, a: [2]int{1, 2}} })
	count("nested iface", func() { sink = nested{i: 1000} })
	count("nested iface nil", func() { sink = nested{i: nil, p: point{1, 2}} })
	count("nested iface struct", func() { sink = nested{i: point{1, 2}} })
	count("struct w local const", func() { n := 1000; sink = point{n, 2} })
	count("struct w string", func() { sink = labelled{"a", 2} })
	count("struct w func", func() {
		sink = struct {
			f func(any) bool
			n int
		}{use, 2}
	})
	count("struct w addr", func() {
		sink = struct {
			f *int
			n int
		}{&one, 2}
	})
	count("struct w slice", func() {
		sink = struct {
			f []int
			n int
		}{[]int{1}, 2}
	})
	count("slice lit", func() { sink = []int{1} })
	count("slice lit empty", func() { sink = []int{} })
	count("conv struct", func() { sink = point(struct{ x, y int }{1000, 2}) })
	count("W empty", func() { sink = wrapped{longText[:zero]} })
	count("B", func() { sink = padded{b: one == 1} })
	count("B1", func() { sink = [1]byte{byte(one)} })
	count("F0", func() { sink = real32{float32(zero)} })
	count("f64 0", func() { sink = float64(zero) })
	count("Two", func() { sink = twoBytes{byte(one), 0} })
	count("Two32", func() { sink = twoInts{int32(one), 0} })
	count("c64", func() { sink = complex(float32(zero), 0) })
	count("global struct", func() { sink = globalPoint })
	count("nonesc 1024", func() { var a [128]int; a[one] = 1; use(a) })
	count("nonesc 1032", func() { var a [129]int; a[one] = 1; use(a) })
}
