// With asynctimerchan, a timer's channel keeps a value that was sent before Stop.
//
//go:debug asynctimerchan=1
package main

import (
	"fmt"
	"time"
)

func main() {
	timer := time.NewTimer(time.Millisecond)
	for len(timer.C) == 0 {
		time.Sleep(time.Millisecond)
	}
	fmt.Println(cap(timer.C), timer.Stop(), len(timer.C))
	<-timer.C
	fmt.Println(timer.Reset(time.Hour), timer.Stop())

	ticker := time.NewTicker(time.Millisecond)
	for range 3 {
		<-ticker.C
	}
	ticker.Reset(2 * time.Millisecond)
	<-ticker.C
	<-ticker.C
	ticker.Stop()
	fmt.Println(cap(ticker.C))
}
