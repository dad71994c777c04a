// Defers calls in the usual ways, wraps errors, and now and then recovers a panic.
package main

import (
	"errors"
	"fmt"
)

type pool struct{ open, peak, closed int }

func (p *pool) acquire() {
	p.open++
	p.peak = max(p.peak, p.open)
}

func (p *pool) release() {
	p.open--
	p.closed++
}

type failure struct {
	depth int
	cause error
}

func (f *failure) Error() string { return "failed" }
func (f *failure) Unwrap() error { return f.cause }

var errOdd = errors.New("odd")

func work(p *pool, depth, n int) (result int, err error) {
	p.acquire()
	defer p.release()
	defer func() {
		if err != nil {
			err = &failure{depth, err}
		}
	}()
	switch {
	case depth > 0:
		result, err = work(p, depth-1, n)
		return result + depth, err
	case n%50 == 0:
		panic(n)
	case n%7 == 0:
		return 0, errOdd
	}
	return n % 10, nil
}

func guarded(p *pool, n int) (result int) {
	defer func() {
		if r := recover(); r != nil {
			result = -r.(int) % 3
		}
	}()
	result, err := work(p, 4, n)
	if errors.Is(err, errOdd) {
		return 1
	}
	return result
}

func main() {
	p, total := &pool{}, 0
	for n := range 600000 {
		total += guarded(p, n)
	}
	fmt.Println(total, *p)
}
