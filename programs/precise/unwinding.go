// Regions end properly when their frames are left by a panic or Goexit, and last while their goroutine is parked.
package main

import (
	"fmt"
	"iter"
	"runtime"
	"strconv"
	"sync"
)

//go:noinline
func numbers(n int) (all []*int) {
	for i := range n {
		all = append(all, &i)
	}
	return all
}

func sum(all []*int) (total int) {
	for _, p := range all {
		total += *p
	}
	return total
}

func dive(depth int, total *int, leave func()) {
	mine := numbers(depth + 5)
	defer func() { *total += sum(mine) }()
	for range 2 {
		if round := numbers(6); depth == 0 {
			*total += sum(round)
			leave()
		}
	}
	dive(depth-1, total, leave)
}

func recovering() (total int) {
	mine := numbers(9)
	defer func() {
		total += len(recover().(string)) + sum(numbers(7)) + sum(mine)
	}()
	dive(3, &total, func() { panic("up " + strconv.Itoa(total*1000)) })
	return -1
}

func exiting() int {
	total, done := 0, make(chan bool)
	go func() {
		defer close(done)
		dive(3, &total, runtime.Goexit)
	}()
	<-done
	return total
}

// The panic comes from the very instruction that allocates.
func failedMake(n int) (kept []int) {
	defer func() {
		recover()
		escaped = append(escaped, 1, 2, 3)
	}()
	scratch := make([]int, n)
	return []int{len(scratch)}
}

var escaped []int

func parked() (total int) {
	var wg sync.WaitGroup
	var mu sync.Mutex
	for worker := range 4 {
		wg.Go(func() {
			mine := numbers(10 + worker)
			for range 3 {
				round := numbers(5)
				runtime.Gosched()
				mu.Lock()
				total += sum(mine) + sum(round)
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	return total
}

func batches(yield func([]*int) bool) {
	for n := 5; n < 9 && yield(numbers(n)); n++ {
	}
}

func pulled() (total int) {
	next, stop := iter.Pull(batches)
	defer stop()
	first, _ := next()
	second, _ := next()
	next()
	return sum(first) + sum(second)
}

func deferredByBody() (total int) {
	for batch := range batches {
		defer func() { total = total*3 + sum(batch) }()
	}
	return 0
}

func returnedByBody() []*int {
	for batch := range batches {
		if len(batch) == 7 {
			return batch
		}
	}
	return nil
}

func main() {
	for range 3 {
		failedMake(-1)
		fmt.Println(recovering(), exiting(), parked(), pulled(), deferredByBody(), sum(returnedByBody()), escaped)
	}
}
