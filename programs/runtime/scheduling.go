// Every goroutine gets its turn, and select and timers behave as in Go.
package main

import (
	"fmt"
	"sync/atomic"
	"time"
)

func handOffsDoNotStarveOthers() {
	var stop atomic.Bool
	ball, done := make(chan int), make(chan bool)
	go func() {
		for range ball {
		}
		done <- true
	}()
	go func() {
		for !stop.Load() {
			ball <- 1
		}
		close(ball)
	}()
	time.AfterFunc(time.Millisecond, func() { stop.Store(true) })
	fmt.Println("stopped:", <-done)
}

func selectIsFair() {
	a, b := make(chan int), make(chan int)
	close(a)
	close(b)
	var counts [2]int
	for range 1000 {
		select {
		case <-a:
			counts[0]++
		case <-b:
			counts[1]++
		}
	}
	fmt.Println("fair:", counts[0] > 350 && counts[1] > 350)
}

func losingCasesAreWithdrawn() {
	a, b, got := make(chan string), make(chan string), make(chan string)
	go func() {
		select {
		case v := <-a:
			got <- v
		case v := <-b:
			got <- v
		case b <- "own":
		}
	}()
	a <- "a"
	select {
	case b <- "stale":
		fmt.Println("a withdrawn case received")
	case v := <-b:
		fmt.Println("a withdrawn case sent", v)
	default:
	}
	fmt.Println("chosen:", <-got)
}

func resetWakesAWaiter() {
	timer := time.NewTimer(time.Hour)
	go timer.Reset(time.Millisecond)
	<-timer.C
	fmt.Println("reset, then stop:", timer.Stop())
}

func oneTickGoesToOneReceiver() {
	timer, results := time.NewTimer(time.Millisecond), make(chan bool)
	quit := make(chan bool)
	for range 2 {
		go func() {
			select {
			case <-timer.C:
				results <- true
			case <-quit:
				results <- false
			}
		}()
	}
	first := <-results
	close(quit)
	fmt.Println("ticks:", first, <-results)
}

func main() {
	handOffsDoNotStarveOthers()
	selectIsFair()
	losingCasesAreWithdrawn()
	resetWakesAWaiter()
	oneTickGoesToOneReceiver()
}
