// Objects that outlive an iteration in every way that the analysis must see.
package main

import "fmt"

type cell struct {
	n    int
	next *cell
}

//go:noinline
func newCell(n int) *cell { return &cell{n: n} }

func sum(c *cell) (total int) {
	for ; c != nil; c = c.next {
		total = total*3 + c.n
	}
	return total
}

// Only the operand of the range, which has no name, leads to the older object.
func throughOperand() (total int) {
	shared := func() []*cell { c := newCell(1); return []*cell{c, c, c, c} }
	for i, c := range shared() {
		total += sum(c)
		c.next = &cell{10 + i, c.next}
	}
	return total
}

func throughMapOperand() (total int) {
	twice := func() map[int]*cell { c := newCell(1); return map[int]*cell{1: c, 2: c, 3: c} }
	for _, c := range twice() {
		total += sum(c)
		c.next = newCell(5)
	}
	return total
}

func middleLoop() (total int) {
	for i := range 3 {
		var list *cell
		for j := range 3 {
			for k := range 2 {
				c := newCell(i + j + k)
				c.next, list = list, c
				total += newCell(k).n
			}
		}
		total += sum(list)
	}
	return total
}

func inHeader() (total int) {
	for c := newCell(0); c.n < 5; c = (&cell{c.n + 1, c}) {
		total += sum(c)
	}
	var last *cell
	step := func(n int) bool { last = &cell{n, last}; return n < 4 }
	for n := 0; step(n); n++ {
	}
	return total + sum(last)
}

func perIteration() (total int) {
	var all []*int
	var funcs []func() int
	for i := 0; i < 4; i++ {
		all = append(all, &i)
		funcs = append(funcs, func() int { i += 10; return i })
	}
	for n, p := range all {
		total = total*7 + funcs[n]() + *p
	}
	return total
}

func breakOut() int {
	var found *cell
search:
	for i := range 5 {
		for j := range 5 {
			c := newCell(i*5 + j)
			if c.n%4 == 1 {
				continue search
			} else if c.n == 7 || c.n == 12 {
				found = c
				break search
			}
		}
	}
	for range 3 {
		newCell(-1)
	}
	return found.n
}

func backwardJump() (total int) {
	for round := range 2 {
		var list *cell
		n := round
	again:
		c := cell{n, list}
		list = &c
		if n++; n < 5 {
			goto again
		}
		total += sum(list)
	}
	return total
}

func reenter() (total int) {
	var kept [2]*cell
	pass := 0
top:
	for i := range 2 {
		c := newCell(pass*10 + i)
		if pass == 0 {
			kept[i] = c
		}
		total += sum(c)
	}
	if pass++; pass < 3 {
		goto top
	}
	return total + kept[0].n + kept[1].n
}

func counter(start int) func() *cell {
	var list *cell
	return func() *cell { start++; list = &cell{start, list}; return list }
}

// Both calls are inlined, so the loop names variables that were declared in the first.
func inlinedClosure() (total int) {
	next := counter(3)
	for range 4 {
		total += sum(next())
	}
	return total
}

func deferredInLoop() (total int) {
	for i := range 4 {
		c := newCell(i + 1)
		defer func() { total = total*10 + c.n }()
	}
	return 0
}

func growingMap() (total int) {
	m := map[int]*cell{}
	for i := range 40 {
		key := fmt.Sprint(i * 1000)
		m[i] = newCell(len(key))
	}
	for i := range 40 {
		total += m[i].n
	}
	return total
}

func channelAcrossIterations() (total int) {
	queue := make(chan *cell, 3)
	for i := range 8 {
		select {
		case queue <- newCell(i):
		default:
			total = total*10 + (<-queue).n
		}
	}
	return total
}

func spareCapacity() int {
	backing := make([]*cell, 0, 4)
	for i := range 3 {
		_ = append(backing[:i], newCell(i+1))
	}
	return backing[:3][0].n + backing[:3][2].n
}

func main() {
	fmt.Println(throughOperand(), throughMapOperand(), middleLoop(), inHeader(), perIteration())
	fmt.Println(breakOut(), backwardJump(), reenter(), inlinedClosure(), deferredInLoop())
	fmt.Println(growingMap(), channelAcrossIterations(), spareCapacity())
}
