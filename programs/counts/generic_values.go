// A generic function is a closure where its type arguments come from the generic code around it.
package main

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
)

type queue[T any] struct{ less func(a, b T) bool }

var sink any

func newQueue[T cmp.Ordered]() *queue[T] { return &queue[T]{cmp.Less[T]} }
func concrete[T any]() any               { return cmp.Less[int] }
func sorted[T cmp.Ordered](s []T)        { slices.SortFunc(s, cmp.Compare) }
func last[T any](values ...T) T          { return values[len(values)-1] }
func variadic[T any]() func(...T) T      { return last }
func rescue[T any]()                     { sink = recover() }

func rescued[T any]() {
	f := rescue[T]
	defer f()
	panic("constant")
}

func count(name string, f func()) { fmt.Println(name, int(testing.AllocsPerRun(10, f))) }

func main() {
	count("outside generic code", func() { sink = cmp.Less[int] })
	count("concrete", func() { sink = concrete[string]() })
	count("kept", func() { sink = newQueue[int]() })
	count("called", func() { sink = newQueue[int]().less(1, 2) })
	count("passed", func() { sorted([]int{2, 1}) })
	count("variadic", func() { sink = variadic[int]()(1, 2) })
	count("recovers", func() { rescued[int]() })
}
