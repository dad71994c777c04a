// go and defer evaluate the function and its arguments at once, and call later.
package main

import "fmt"

type counter struct{ n int }

func (c counter) value(rest ...any) { fmt.Println("value", c.n, rest) }
func (c *counter) pointer() int     { fmt.Println("pointer", c.n); return 0 }

func pair() (string, int) { fmt.Println("pair"); return "p", 2 }

func order() {
	c, x := counter{1}, 1
	var i interface{ value(...any) } = c
	f := func(n int) { fmt.Println("first", n) }
	m, s := map[int]int{1: 1, 2: 2}, []int{0, 0}
	defer func() { fmt.Println(m, s) }()
	defer c.value(x, &x != nil)
	defer c.pointer()
	defer i.value(pair())
	defer f(x)
	defer delete(m, x)
	defer copy(s, []int{x, x})
	c.n, x, i, f = 2, 2, nil, nil
}

func nilFunc() {
	defer func() { fmt.Println(recover()) }()
	var f func(int)
	defer f(1)
	fmt.Println("deferred a nil function")
}

func recovers(int) { fmt.Println("recovered", recover()) }

func throughWrapper() {
	defer recovers(1)
	defer recover()
	defer panic("second")
	panic("first")
}

func main() {
	order()
	nilFunc()
	throughWrapper()
	done := make(chan int)
	for i := range 2 {
		go func(n int) int { done <- n; return n }(i + 10)
		fmt.Println(<-done)
	}
	go close(done)
	fmt.Println(<-done)
}
