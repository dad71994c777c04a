package core

import "example.com/app/core/below"

type Item = below.Item
type Sink = below.Sink

var Later Sink
var Hook = func(*Item) {}
var Slot = &struct{ Item *Item }{}

//go:noinline
func Emit(s Sink, n int) { s.Put(&Item{N: n}) }

type Source struct{}

//go:noinline
func (Source) Emit(s Sink, n int) { s.Put(&Item{N: n}) }

// No instance of this is the same for the program and the dependency, but what they call is.
func EmitAny[S Sink](s S, n int) { hidden(s, n) }

//go:noinline
func hidden(s Sink, n int) { s.Put(&Item{N: n}) }

func Deeper(s Sink, n int) { below.Emit(s, n) }

//go:noinline
func Emitter(n int) func(Sink) { return func(s Sink) { s.Put(&Item{N: n}) } }

//go:noinline
func Rows(s Sink, n int) {
	row := make([]Item, 10*n)
	row[n].N = n
	s.Put(&row[n])
}

//go:noinline
func EmitLater(n int) { Later.Put(&Item{N: n}) }

// Private lets no caller at its rows, so they stay off the heap whoever calls it.
//
//go:noinline
func Private(n int) (sum int) {
	for size := range n {
		sum += len(make([]int, 100+size))
	}
	return sum
}
