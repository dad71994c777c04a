// Values that become interfaces on their way: from tuples, comma-ok forms, ranges, selects and comparisons.
package main

import "fmt"

type flag bool

func pair() (int, *int)          { fmt.Print("pair "); return 4, nil }
func both(a any, rest ...any)    { fmt.Println(a, rest, rest[0] == nil) }
func widened() (any, any)        { return pair() }
func slices() ([]any, int, bool) { return nil, 1, true }
func pick() func(any, ...any)    { fmt.Print("pick "); return both }

func main() {
	pick()(pair())
	fmt.Println(widened())
	fmt.Println(append(slices()))

	var a, b any = pair()
	var f flag
	m, c := map[any]int{1: 2}, make(chan int, 3)
	a, f = m[1]
	fmt.Println(a, f)
	a, b = m["1"]
	fmt.Println(a, b)
	m[2.5], b = any(7).(int)
	fmt.Println(m[2.5], b)

	c <- 8
	into := []any{nil, nil}
	select {
	case into[0], into[1] = <-c:
	}
	for a, into[0] = range "é" {
	}
	fmt.Println(a, into)

	fmt.Println(a == 0, 0 == a, a == 0.0, b == true)
	switch 0 {
	case b:
		fmt.Println("b")
	case a:
		fmt.Println("a")
	}
	switch {
	case b:
		fmt.Println("b is true")
	}

	var none *[3]int
	var empty []int
	total := len([0]int(empty))
	for i := range *none {
		total += i
	}
	type padded struct{ _, n int }
	fmt.Println(total, padded{1, 2}, *new(total + 1))
}
