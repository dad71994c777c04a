// Calls that the bytecode compiler expands in place keep their own variables, frames in traces, and buffers.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

// Each of these is too costly for Go to inline.

func collect(n int) int {
	var found []int
	for i := range n {
		if i%2 == 0 || i%3 == 0 || i%5 == 0 || i%7 == 0 || i%11 == 0 || i%13 == 0 || i%17 == 0 || i%19 == 0 {
			found = append(found, i*i+i/2+i/3+i/5+i/7+i/11+i/13+i/17)
		}
	}
	return cap(found)
}

func shuffle(a [12]int, depth int) (result [12]int) {
	for i := range a {
		a[i] += i*depth + a[(i+1)%12]%3 + a[(i+2)%12]%5 + a[(i+3)%12]%7
	}
	if depth > 0 {
		result = shuffle(a, depth-1)
	}
	result[depth] += a[depth]
	return
}

func caller() string {
	pc, _, line, _ := runtime.Caller(1)
	return fmt.Sprint(runtime.FuncForPC(pc).Name(), ":", line)
}

func whereAmI() string { return caller() + " " + caller() }

//go:uintptrescapes
func read(address uintptr) string {
	runtime.GC()
	return *(*string)(unsafe.Pointer(address))
}

func fresh() unsafe.Pointer {
	text := fmt.Sprint("kept ", "alive")
	return unsafe.Pointer(&text)
}

func main() {
	seed := [12]int{3, 1, 4}
	for round := range 2 {
		fmt.Println(collect(2), collect(3+9*round), shuffle(seed, 3), seed, whereAmI())
	}
	fmt.Println(read(uintptr(fresh())))

	// A switch of goroutines must not come between a lock's test and its store.
	var lock sync.Mutex
	var workers sync.WaitGroup
	inside, clashes, left := 0, 0, 300000
	for range 3 {
		workers.Go(func() {
			for {
				lock.Lock()
				inside++
				for range left % 3 {
					clashes += inside - 1
				}
				inside--
				left--
				done := left <= 0
				lock.Unlock()
				if done {
					return
				}
			}
		})
	}
	workers.Wait()
	fmt.Println(clashes)
}
