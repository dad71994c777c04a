// Advice: in place of the closure
package main

//go:noinline
func counterFunc(n int) func() int { return func() int { n++; return n } }

type counter struct{ n int }

func (c *counter) next() int { c.n++; return c.n }

//go:noinline
func newCounter(n int) counter { return counter{n} }

func before(i int) int { return counterFunc(i)() }

func after(i int) int {
	c := newCounter(i)
	return c.next()
}
