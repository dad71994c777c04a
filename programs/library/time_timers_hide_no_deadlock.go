// Timers that nobody waits for cannot wake anything.
package main

import (
	"fmt"
	"time"
)

var ticker = time.NewTicker(time.Millisecond)
var distant = time.NewTimer(time.Hour)

func main() {
	rang := make(chan string)
	time.AfterFunc(time.Millisecond, func() { rang <- "rang" })
	<-ticker.C
	fmt.Println(<-rang)
	select {}
}
