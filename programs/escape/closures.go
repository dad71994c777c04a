// Closures, method values, go and defer.
package main

type counter struct{ n int }

func (c *counter) add()          { c.n++ }    // escape: 7: c does not escape
func (c *counter) self() any     { return c } // escape: 7: leaking param: c to result ~r0 level=0
func (c counter) get() int       { return c.n }
func show(p *int, done chan int) { done <- *p } // escape: 11: p does not escape | 19: done does not escape

var (
	action func()
	finder func() *int
)

func byValue() func() int {
	n := 1
	n++
	return func() int { return n } // escape: 9: func literal escapes to heap
}

func byReference() func() int {
	n := 1                              // escape: 2: moved to heap: n
	return func() int { n++; return n } // escape: 9: func literal escapes to heap
}

func changedAfterCapture() {
	n := 1                         // escape: 2: moved to heap: n
	action = func() { println(n) } // escape: 11: func literal escapes to heap
	n = 2
}

func tooLargeToCopy() {
	var small [16]int
	var large [17]int                               // escape: 6: moved to heap: large
	action = func() { println(small[0], large[0]) } // escape: 11: func literal escapes to heap
}

func local() int {
	n := 0
	increment := func() { n++ } // escape: 15: func literal does not escape
	increment()
	return n
}

func resultInSight() int {
	n := 1
	return *func() *int { return &n }() // escape: 10: func literal does not escape
}

func run(f func() *int) int { return *f() } // escape: 10: f does not escape

func resultOutOfSight() int {
	n := 1
	return run(func() *int { return &n }) // escape: 13: func literal does not escape
}

func madeInside() int {
	var outer *int
	func() { // escape: 2: func literal does not escape
		inner := 1 // escape: 3: moved to heap: inner
		outer = &inner
	}()
	return *outer
}

func methodValues() {
	var a, b, c, d counter     // escape: 9: moved to heap: b | 12: moved to heap: c
	add, self := a.add, b.self // escape: 16: a.add does not escape | 23: b.self does not escape
	add()
	self()
	action = c.add // escape: 12: c.add escapes to heap
	get := d.get   // escape: 10: d.get does not escape
	get()
}

func postponed(done chan int) { // escape: 16: leaking param: done
	a, b, c := 1, 2, 3 // escape: 5: moved to heap: b | 8: moved to heap: c
	defer show(&a, done)
	go show(&b, done)
	for range 1 {
		defer show(&c, done)
	}
}

func perIteration() {
	for i := 0; i < 2; i++ { // escape: 6: moved to heap: i
		finder = func() *int { return &i } // escape: 12: func literal escapes to heap
	}
}

func main() {
	changedAfterCapture()
	tooLargeToCopy()
	methodValues()
	perIteration()
	postponed(make(chan int, 3))
	println(byValue()(), byReference()(), local(), resultInSight(), resultOutOfSight(), madeInside())
}
