package main

import "unsafe"

var sum uint64

var fuel int

var pending []chan bool

//go:noinline
func see(n uint64) { sum = (sum ^ n) * 1099511628211; sum ^= sum >> 29 }

func seeFloat(f float64) {
	if f == f {
		see(*(*uint64)(unsafe.Pointer(&f)))
	}
}

func seeString(s string) {
	for i := range len(s) {
		see(uint64(s[i]))
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func spent() bool { fuel--; return fuel < 0 }

func tame(f float64) float64 {
	if f > -2e9 && f < 2e9 {
		return f
	}
	return 7
}

func clip(s string) string { return s[:min(len(s), 40)] }

// A failed assertion's message names the package, which is not always main.
func caught(r any) {
	see(uint64(bit(r == nil)))
	if e, ok := r.(error); ok && e.Error()[0] != 'i' {
		seeString(e.Error())
	}
}

func catch() { caught(recover()) }

func apply(f func()) { f() }

// await parks a goroutine until the function that main is calling has returned.
func await() chan bool {
	turn := make(chan bool)
	pending = append(pending, turn)
	return turn
}

//go:noinline
func round(f func()) {
	fuel = 40
	func() { defer catch(); f() }()
	for i := 0; i < len(pending); i++ {
		pending[i] <- true
		<-pending[i]
	}
	pending = nil
	println(sum)
}

func id[T any](x T) T { return x }

func pick[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func last[T any](xs ...T) T { return xs[len(xs)-1] }

func address[T any](x T) *T { return &x }

func store[T any](p *T, x T) { *p = x }

func peek[T any](c chan T) T { x := <-c; c <- x; return x }

func both[T any](x, y T) func(func(T) bool) {
	return func(yield func(T) bool) { _ = yield(x) && yield(y) }
}

func thrice(yield func(int) bool) {
	for i := range 3 {
		if !yield(i) {
			return
		}
	}
}

func counting(n int) func(func(int) bool) {
	return func(yield func(int) bool) { _ = yield(0) && yield(1) && yield(n-1) }
}

//go:noinline
func opaqueThrice(yield func(int) bool) { thrice(yield) }

type holder[T any] interface {
	get() T
	set(T)
}

func fetch[T any, H holder[T]](h H) T { return h.get() }

type cell[T any] struct{ x T }

func (c *cell[T]) get() T { return c.x }

func (c *cell[T]) set(x T) { c.x = x }

type ref[T any] struct{ p *T }

func (r ref[T]) get() T { return *r.p }

func (r ref[T]) set(x T) { *r.p = x }
