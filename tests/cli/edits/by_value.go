package main

import (
	"errors"
	"sync"
)

type point struct{ x, y int }

func (p *point) move() { p.x++ }

var (
	errOdd = errors.New("odd")
	last   *point
	later  func() int
)

//go:noinline
func norm(p *point) int { return p.x + p.y }

//go:noinline
func at(i int) *point {
	return &point{i, 2} // edit: return `point`
}

func caseLiteral(i int) int {
	p := at(i)
	p.move()
	return norm(p) + at(i).y
}

//go:noinline
func even(i int) (*point, error) {
	if i%2 == 1 {
		return nil, errOdd
	}
	p := new(point) // edit: return `point`
	p.x = i
	return p, nil
}

func caseWithError(i int) int {
	p, err := even(i)
	if err != nil {
		return 0
	}
	return (*p).x
}

//go:noinline
func stored(i int) *point {
	return &point{i, 3} // no edit
}

func caseCallerKeepsIt(i int) int {
	p := stored(i)
	last = p
	return p.x
}

//go:noinline
func remembered(i int) *point {
	p := &point{i, 4} // no edit
	last = p
	return p
}

func caseSecondRoute(i int) int { return remembered(i).x }

type source interface{ next(int) *point }

type grid struct{}

//go:noinline
func (grid) next(i int) *point {
	return &point{i, 5} // no edit: sync.Pool
}

var _ source = grid{}

func caseInterfaceMethod(i int) int { return grid{}.next(i).x }

type guarded struct {
	lock sync.Mutex
	n    int
}

//go:noinline
func guard(i int) *guarded {
	return &guarded{n: i} // no edit
}

func caseLock(i int) int { return guard(i).n }

//go:noinline
func postpone(p *point) { later = func() int { return p.x * p.y } }

func caseParameter(i int) int {
	p := point{i, 6} // edit: by value
	postpone(&p)
	return later()
}

//go:noinline
func postponeMove(p *point) { later = func() int { p.x++; return p.x } }

func caseParameterIsWritten(i int) int {
	p := point{i, 7} // no edit
	postponeMove(&p)
	return later() + p.x
}
