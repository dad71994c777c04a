// What precise keeps off the heap must not make the frames of a recursion larger, however the recursion goes round.
package main

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"sort"
)

type buffer struct{ bytes [1000]byte }
type small struct{ bytes [250]byte }

func (b *buffer) Len() int { return int(b.bytes[0]) + 1 }
func (s *small) Len() int  { return int(s.bytes[0]) + 1 }

//go:noinline
func use(r interface{ Len() int }) int { return r.Len() }

func direct(n int) int {
	if n == 0 {
		return use(&buffer{}) + use(&buffer{})
	}
	return direct(n-1) + 1
}

func even(n int) int {
	if n == 0 {
		return use(&buffer{}) + use(&buffer{})
	}
	return odd(n-1) + 1
}

//go:noinline
func odd(n int) int { return even(n-1) + 1 }

type walker interface{ walk(walker, int) int }
type deep struct{}

func (deep) walk(next walker, n int) int {
	if n == 0 {
		return use(&buffer{}) + use(&buffer{})
	}
	return next.walk(next, n-1) + 1
}

type printed int

func (n printed) String() string {
	if n == 0 {
		return fmt.Sprint(use(&buffer{}) + use(&buffer{}))
	}
	return fmt.Sprint(n - 1)
}

func reflected(n int) int {
	if n == 0 {
		return use(&buffer{}) + use(&buffer{})
	}
	return int(reflect.ValueOf(reflected).Call([]reflect.Value{reflect.ValueOf(n - 1)})[0].Int()) + 1
}

func sorted(n int) (total int) {
	if n == 0 {
		return use(&buffer{}) + use(&buffer{})
	}
	sort.SliceIsSorted([]int{1, 2}, func(int, int) bool { total = sorted(n-1) + 1; return false })
	return total
}

// leaf is on no cycle, but is small enough to be compiled into its caller.
func leaf() int { return use(&small{}) + use(&small{}) + use(&small{}) + use(&small{}) }

func withLeaf(n int) int {
	if n == 0 {
		return leaf()
	}
	return withLeaf(n-1) + 1
}

// Each level has an object that lasts until it returns, so the regions run out.
func everyLevel(n int) int {
	if n == 0 {
		return 0
	}
	row := make([]int, 5+n%2)
	row[4] = 1
	return everyLevel(n-1) + row[4]
}

func main() {
	debug.SetMaxStack(8 << 20)
	var closure func(int) int
	closure = func(n int) int {
		if n == 0 {
			return use(&buffer{}) + use(&buffer{})
		}
		return closure(n-1) + 1
	}
	const depth = 20_000
	fmt.Println(direct(depth), even(depth), deep{}.walk(deep{}, depth), closure(depth), withLeaf(depth))
	fmt.Println(printed(depth/4), reflected(depth/8), sorted(depth/4), everyLevel(depth))
}
