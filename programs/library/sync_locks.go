// Locks exclude, are fair in the end, and wake whom they should.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func exclusion() {
	var mutex sync.Mutex
	var rw sync.RWMutex
	var group sync.WaitGroup
	var torn atomic.Int32
	total, left, right := 0, 0, 0
	for worker := range 20 {
		group.Go(func() {
			for round := range 50 {
				mutex.Lock()
				seen := total
				if (worker+round)%3 == 0 {
					runtime.Gosched()
				}
				total = seen + 1
				mutex.Unlock()

				if worker%4 == 0 {
					rw.Lock()
					left++
					runtime.Gosched()
					right++
					rw.Unlock()
				} else {
					rw.RLock()
					seen = left
					if runtime.Gosched(); seen != right {
						torn.Add(1)
					}
					rw.RUnlock()
				}
			}
		})
	}
	group.Wait()
	fmt.Println(total, left, right, torn.Load(), mutex.TryLock(), mutex.TryLock(), rw.TryRLock(), rw.TryLock())
	fmt.Printf("%v %+v\n", sync.Mutex{}, atomic.Int64{})
}

// One goroutine takes the lock again as soon as it lets go.
func fairness() {
	var mutex sync.Mutex
	var served atomic.Bool
	mutex.Lock()
	go func() {
		mutex.Lock()
		served.Store(true)
		mutex.Unlock()
	}()
	for !served.Load() {
		time.Sleep(100 * time.Microsecond)
		mutex.Unlock()
		mutex.Lock()
	}
	fmt.Println("served")
}

func conditions() {
	changed := sync.NewCond(new(sync.Mutex))
	var group sync.WaitGroup
	var order []int
	for turn := 4; turn >= 0; turn-- {
		group.Go(func() {
			changed.L.Lock()
			defer changed.L.Unlock()
			for len(order) != turn {
				changed.Wait()
			}
			order = append(order, turn)
			changed.Broadcast()
		})
	}
	group.Wait()
	fmt.Println(order)
}

func main() {
	exclusion()
	fairness()
	conditions()

	calls := 0
	failing := sync.OnceValue(func() int { calls++; panic("no value") })
	try(func() { failing() })
	try(func() { failing() })
	fmt.Println(calls)
	try(new(sync.WaitGroup).Done)

	var table sync.Map
	fmt.Println(table.LoadOrStore("a", 1))
	fmt.Println(table.CompareAndSwap("a", 2, 3), table.CompareAndSwap("a", 1, 3), table.CompareAndDelete("b", nil))
	for key, value := range table.Range {
		fmt.Println(key, value)
	}

	var value atomic.Value
	fmt.Println(value.CompareAndSwap(nil, 1), value.Swap(2), value.Load())
	try(func() { value.Store("two") })

	pool := sync.Pool{New: func() any { return "new" }}
	pool.Put("old")
	runtime.GC()
	runtime.GC()
	fmt.Println(pool.Get())
}
