// Each line that names a limit makes heap objects in Go for that reason, and none in precise mode.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

type point struct{ x, y int }

type measure interface{ of(p *point) int }

type across struct{}

func (across) of(p *point) int { return p.x }

type upward struct{}

func (upward) of(p *point) int { return p.y }

var measures = []measure{across{}, upward{}}

var byName = map[string]func(*point) int{"x": func(p *point) int { return p.x }}

type holder struct {
	name string
	p    *point
}

var lastName string

//go:noinline
func (h *holder) hold(p *point) { h.p = p }

//go:noinline
func note(h holder) { lastName = h.name }

//go:noinline
func origin(n int) *point {
	return &point{n, n} // limit: returned
}

// One caller keeps the result, which must not count against the other.
//
//go:noinline
func corner(n int) *point { return &point{n, -n} }

var keptCorner = corner(1)

type problem struct{ n int }

func (p *problem) Error() string { return "problem" }

func round(n int) (total int) {
	a := point{n, 1} // limit: interface call
	total += measures[n%2].of(&a)
	b := point{n, 2} // limit: func value
	total += byName["x"](&b)
	c := point{n, 3} // limit: indirect store
	var h holder
	h.hold(&c)
	d := point{n, 4} // limit: merged fields
	note(holder{"name", &d})
	e := point{n, 5}              // limit: container
	queue := make(chan *point, 1) // limit: run-time size
	queue <- &e
	total += (<-queue).y + h.p.y + origin(n).x + corner(n).y
	var last *point
	for i := range 3 {
		last = &point{i, n} // limit: one slot a site
	}
	row := make([]int, n) // limit: run-time size
	var big [1 << 15]int  // limit: size limit
	big[n] = len(row)
	return total + last.x + big[n]
}

func library(n int) int {
	var out bytes.Buffer                       // limit: library argument
	fmt.Fprintln(&out, n, []point{{n, n}, {}}) // limit: library argument
	var mu sync.Mutex                          // limit: library argument
	mu.Lock()
	defer mu.Unlock()
	counts := map[string]int{}
	for i := range 20 {
		counts[strings.Fields(fmt.Sprintf("%d %d", n, 1000+i))[1]]++ // limit: run-time size
	}
	var found *problem                                      // limit: library argument
	errors.As(fmt.Errorf("%d: %w", n, &problem{n}), &found) // limit: library argument
	return out.Len() + len(slices.Sorted(maps.Keys(counts))) + found.n
}

func together(n int) int {
	var group sync.WaitGroup
	sum := 0 // limit: goroutine
	group.Add(1)
	go func() { sum += n; group.Done() }()
	group.Wait()
	return sum
}

func main() {
	total := keptCorner.x
	for n := 1000; n < 1050; n++ {
		total += round(n) + library(n) + together(n)
	}
	fmt.Println(total)
}
