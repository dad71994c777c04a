// Timer channels hold no stale values, and functions start in the order of their times.
package main

import (
	"fmt"
	"time"
)

func ready(c <-chan time.Time) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func main() {
	start := time.Now()
	timer := time.NewTimer(time.Millisecond)
	time.Sleep(2 * time.Millisecond)
	fmt.Println(len(timer.C), cap(timer.C), timer.Reset(time.Hour), ready(timer.C), timer.Stop(), timer.Stop())

	timer.Reset(0)
	time.Sleep(time.Millisecond)
	fmt.Println(ready(timer.C), ready(timer.C), timer.Stop())

	// A reset reaches a receiver that is already waiting.
	timer.Reset(time.Hour)
	time.AfterFunc(time.Millisecond, func() { timer.Reset(time.Millisecond) })
	fired := <-timer.C
	fmt.Println(fired.After(start), time.Since(fired) >= 0, fired.Location())

	ticker := time.NewTicker(time.Millisecond)
	for last, ticks := start, 0; ticks < 3; ticks++ {
		select {
		case tick := <-ticker.C:
			fmt.Println(tick.After(last))
			last = tick
		case <-time.After(time.Hour):
		}
	}
	ticker.Stop()
	time.Sleep(2 * time.Millisecond)
	fmt.Println(ready(ticker.C))

	rang := make(chan int)
	var alarms []*time.Timer
	for n := range 20 {
		alarms = append(alarms, time.AfterFunc(time.Duration(1+n*7%20)*time.Hour, func() { rang <- n }))
	}
	for _, n := range []int{13, 0, 19, 4} {
		fmt.Println(alarms[n].Reset(time.Microsecond), <-rang, alarms[n].Stop(), alarms[n/2+1].Stop())
	}
}
