// Bubbles have a fake clock, which moves only when all of their goroutines are durably blocked.
package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func clock(t *testing.T) {
	start := time.Now()
	fmt.Println(start.UTC())
	time.Sleep(time.Hour)
	ticker := time.NewTicker(time.Minute)
	for range 2 {
		fmt.Println("tick", (<-ticker.C).Sub(start), cap(ticker.C))
	}
	ticker.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), 24*time.Hour)
	defer cancel()
	select {
	case <-ctx.Done():
		fmt.Println(ctx.Err(), time.Since(start))
	case <-time.After(48 * time.Hour):
	}
}

func waiting(t *testing.T) {
	var group sync.WaitGroup
	var lock sync.Mutex
	cond, stage := sync.NewCond(&lock), "start"
	group.Go(func() {
		lock.Lock()
		defer lock.Unlock()
		stage = "waiting"
		cond.Wait()
		stage = "woken"
	})
	next, stop := iter.Pull(slices.Values([]int{1, 2}))
	defer stop()
	next()
	synctest.Wait()
	fmt.Println(stage)
	time.AfterFunc(time.Second, cond.Signal)
	group.Wait()
	fmt.Println(stage, time.Now().Second())
}

// A channel from outside doesn't block durably, so the clock stands still meanwhile.
func outside(t *testing.T) {
	signal := make(chan bool)
	time.AfterFunc(5*time.Millisecond, func() { close(signal) })
	synctest.Test(t, func(t *testing.T) {
		select {
		case <-signal:
			fmt.Println("signalled at", time.Now().UTC())
		case <-time.After(time.Nanosecond):
			fmt.Println("timed out")
		}
	})
}

func deadlock(t *testing.T, body func(*testing.T)) {
	defer func() { fmt.Println(recover()) }()
	synctest.Test(t, body)
}

func all(t *testing.T) {
	synctest.Test(t, clock)
	synctest.Test(t, waiting)
	outside(t)
	deadlock(t, func(*testing.T) { <-make(chan int) })
	deadlock(t, func(*testing.T) { go time.Sleep(time.Second) })
	var leaked chan int
	synctest.Test(t, func(*testing.T) { leaked = make(chan int, 1) })
	leaked <- 1
	os.Exit(0)
}

func main() {
	matches := func(_, _ string) (bool, error) { return true, nil }
	testing.Main(matches, []testing.InternalTest{{Name: "all", F: all}}, nil, nil)
}
