// One function is called from places that need its objects for different lengths of time.
package main

import (
	"container/list"
	"errors"
	"fmt"
	"strings"
)

type node struct {
	n           int
	left, right *node
}

//go:noinline
func leaf(n int) *node { return &node{n: n} }

//go:noinline
func pair(n int) *node { return &node{n, leaf(n + 1), leaf(n + 2)} }

func (t *node) sum() int {
	if t == nil {
		return 0
	}
	return t.n + 2*t.left.sum() + 3*t.right.sum()
}

var kept []*node

func short() (total int) {
	for i := range 5 {
		total += pair(i).sum()
	}
	return total
}

func wholeKept(n int) { kept = append(kept, pair(n)) }

func partKept(n int) int {
	p := pair(n)
	kept = append(kept, p.left)
	return p.sum()
}

//go:noinline
func deep(depth, n int) *node {
	if depth == 0 {
		return pair(n)
	}
	return odd(depth-1, n)
}

//go:noinline
func odd(depth, n int) *node { return &node{depth, deep(depth, n), nil} }

// It returns one object and leaves another in its argument.
//
//go:noinline
func graft(t *node, n int) *node {
	t.right = &node{n, nil, t.right}
	return leaf(n)
}

func grafts() (total int) {
	var root node
	for i := range 4 {
		total += graft(&root, i).n
	}
	return total + root.sum()
}

type maker interface{ make(n int) *node }

type plain struct{}

func (plain) make(n int) *node { return leaf(n) }

type cached struct{ last *node }

func (c *cached) make(n int) *node {
	if c.last == nil {
		c.last = leaf(n)
	}
	return c.last
}

func throughInterface() (total int) {
	makers := []maker{plain{}, &cached{}}
	for i := range 6 {
		total = total*5 + makers[i%2].make(i).n
	}
	return total
}

func memoize(f func(int) *node) func(int) *node {
	known := map[int]*node{}
	return func(n int) *node {
		if known[n] == nil {
			known[n] = f(n)
		}
		return known[n]
	}
}

var remembered = memoize(pair)

func memoized() (total int) {
	local := memoize(pair)
	for i := range 30 {
		total += local(i%12).sum() + remembered(i%3).sum()
	}
	return total
}

// The chain is deeper than the analysis copies functions, so its end is shared by both callers.
func chain(depth int) func(int) *node {
	f := pair
	for range depth {
		inner := f
		f = func(n int) *node { return inner(n + 1) }
	}
	return f
}

type failure struct{ code *int }

func (f failure) Error() string { return fmt.Sprint("code ", *f.code) }

//go:noinline
func fail(code int) error {
	return fmt.Errorf("step: %w", errors.Join(errors.New("other"), failure{&code}))
}

var firstFailure failure

func failures() (total int) {
	var outer error
	for i := range 3 {
		var local failure
		if errors.As(fail(i+1), &local) {
			total += *local.code
		}
		if i == 0 {
			errors.As(fail(40), &firstFailure)
			errors.As(fail(50), &outer)
		}
	}
	return total + len(outer.Error())
}

var words []string

func library() string {
	var all strings.Builder
	queue := list.New()
	for i := range 20 {
		line := fmt.Sprintf("%d green bottles, %d", 1000+i, i)
		fmt.Fprintf(&all, "%s;", strings.Split(line, ",")[1])
		queue.PushFront(strings.ToUpper(strings.Repeat("ab", i)))
		if i == 7 {
			words = strings.Fields(fmt.Sprint("kept for ", i, " ever"))[1:]
		}
	}
	return all.String() + queue.Front().Next().Value.(string)
}

func main() {
	wholeKept(10)
	fmt.Println(short(), partKept(20), deep(9, 1).sum(), grafts(), throughInterface(), memoized())
	kept = append(kept, deep(3, 30), chain(9)(1))
	fmt.Println(chain(8)(2).sum(), failures(), library(), short(), memoized())
	for _, t := range kept {
		fmt.Println(t.sum())
	}
	fmt.Println(firstFailure, words)
}
