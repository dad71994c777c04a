// Go's package time on the machine's timers.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"
	"weak"
)

func stale(timer *time.Timer) {
	time.Sleep(5 * time.Millisecond)
	fmt.Println("len", len(timer.C), "cap", cap(timer.C), "stopped", timer.Stop())
	select {
	case <-timer.C:
		fmt.Println("a stale value")
	default:
		fmt.Println("no value")
	}
}

func main() {
	before := time.Now()
	fired := <-time.After(2 * time.Millisecond)
	wall := fired.Round(0).Sub(before.Round(0))
	fmt.Println(fired.Sub(before) >= 2*time.Millisecond, !fired.After(time.Now()), wall > 0 && wall < time.Minute, fired.Location() == time.Local)
	stale(time.NewTimer(time.Millisecond))

	order := make(chan int)
	late := time.AfterFunc(time.Hour, func() { order <- 2 })
	time.AfterFunc(time.Millisecond, func() { order <- 1 })
	fmt.Println(<-order, late.Reset(time.Millisecond), <-order, late.Stop())

	forgotten := weak.Make(time.NewTicker(time.Hour))
	runtime.GC()
	fmt.Println("collected:", forgotten.Value() == nil)

	os.Setenv("GODEBUG", "asynctimerchan=1")
	stale(time.NewTimer(time.Millisecond))
}
