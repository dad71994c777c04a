// Inlining and devirtualization change no result: each copy has its own variables, and nil still panics.
package main

import "fmt"

func counter() func() int {
	n := 0
	return func() int { n++; return n }
}

func compose(f, g func(int) int) func(int) int { return func(x int) int { return g(f(x)) } }

func swap(a, b int) (x, y int) {
	x, y = a, b
	return y, x
}

func find(s []int, want int) int {
	i := 0
again:
	if s[i] == want {
		return i
	}
	i++
	goto again
}

func accumulate(n int) (total int) { total += n; return }

func bumped(p *int) int { *p++; return *p }

func fact(n int) int {
	if n < 2 {
		return 1
	}
	return n * fact(n-1)
}

func changed(a [2]int) int { a[0] = 9; return a[0] }

type shape interface{ area() int }
type square struct{ side int }
type framed struct{ shape }

func (s square) area() int { return s.side * s.side }

func (s square) scaled(by int) int { return s.side * by }

// Closures that make each other, which could be inlined without end.
type step func(int) step

func ping() step { return func(n int) step { return pong()(n) } }
func pong() step {
	return func(n int) step {
		if n > 0 {
			return ping()(n - 1)
		}
		return nil
	}
}
func steps() bool { return ping()(3) == nil }

type self func(self) func(int) int

func y(f func(func(int) int) func(int) int) func(int) int {
	g := func(h self) func(int) int { return func(n int) int { return f(h(h))(n) } }
	return g(g)
}

func descend(again func(int) int) func(int) int {
	return func(n int) int {
		if n == 0 {
			return 0
		}
		return n + again(n-1)
	}
}

func maybe(ok bool) shape {
	if ok {
		return &square{3}
	}
	return nil
}

func main() {
	a, b := counter(), counter()
	fmt.Println(a(), a(), b(), a())
	var kept []func() int
	for range 2 {
		next := counter()
		next()
		kept = append(kept, func() int { return next() })
	}
	fmt.Println(kept[0](), kept[0](), kept[1]())

	double := func(x int) int { return 2 * x }
	fmt.Println(compose(double, compose(fact, double))(2))
	fmt.Println(swap(swap(swap(1, 2))))
	fmt.Println(find([]int{5, 6, 7}, 7), find([]int{5}, 5))
	for i := range 2 {
		fmt.Println(accumulate(i + 1))
	}
	n, pair := 0, [2]int{}
	fmt.Println(bumped(&n), bumped(&n), changed(pair), pair)

	var s shape = square{2}
	var f shape = framed{s}
	fmt.Println(s.area(), f.area(), maybe(true).area())
	defer func() { fmt.Println(recover()) }()
	var late interface{ scaled(int) int }
	defer func() { late = &square{} }()
	defer fmt.Println(steps(), y(func(again func(int) int) func(int) int { return descend(again) })(4))
	defer func() {
		defer func() { fmt.Println(recover(), n) }()
		late.scaled(bumped(&n))
	}()
	maybe(false).area()
}
