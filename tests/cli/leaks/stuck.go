// The goroutines that can never go on are marked. Something can still wake each of the others.
package main

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"time"
)

var jobs = make(chan int)
var global sync.Mutex

type pool struct {
	mu  sync.Mutex
	buf []byte
}

func count(yield func(int) bool) {
	for i := 0; yield(i); i++ { // stuck: 1 coroutine
	}
}

func main() {
	go func() { <-jobs }()
	global.Lock()
	go func() { global.Lock() }()
	go func() { time.Sleep(time.Hour) }()
	go func() { <-time.After(time.Hour) }()
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	_ = cancel
	go func() { <-ctx.Done() }()
	relay := make(chan int)
	go func() { <-jobs; relay <- 1 }()
	go func() { <-relay }()
	for range 3 {
		p := &pool{buf: make([]byte, 1<<20)}
		p.mu.Lock()
		go func() {
			p.mu.Lock() // stuck: 3 sync.Mutex.Lock
			clear(p.buf)
		}()
	}
	go func() {
		var wg sync.WaitGroup
		wg.Add(1)
		wg.Wait() // stuck: 1 sync.WaitGroup.Wait
	}()
	go func() {
		var mu sync.RWMutex
		mu.Lock()
		mu.RLock() // stuck: 1 sync.RWMutex.RLock
	}()
	go func() {
		c := sync.NewCond(new(sync.Mutex))
		c.L.Lock()
		c.Wait() // stuck: 1 sync.Cond.Wait
	}()
	a, b := make(chan int), make(chan int)
	go func() { <-a; b <- 1 }() // stuck: 1 chan receive
	go func() {
		select { // stuck: 1 select
		case <-b:
		case <-b:
		}
		a <- 1
	}()
	go func() { select {} }()           // stuck: 1 select (no cases)
	go func() { var c chan int; <-c }() // stuck: 1 chan receive (nil chan)
	next, _ := iter.Pull(count)
	next()
	time.Sleep(time.Millisecond)
	for range 100 {
		runtime.Gosched()
	}
}
