// A goroutine that waits in reflect is shown with the operation that it waits for.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"time"
)

func main() {
	out, in, done := make(chan string), make(chan string), make(chan string)
	go reflect.ValueOf(out).Send(reflect.ValueOf(strings.Repeat("x", 3)))
	go func() { done <- fmt.Sprint(reflect.ValueOf(in).Recv()) }()
	go reflect.ValueOf((chan int)(nil)).Recv()
	states := []string{"[chan send]", "[chan receive]", "[chan receive (nil chan)]"}
	buffer := make([]byte, 1<<16)
	for _, state := range states {
		shown := false
		for tries := 0; !shown && tries < 100; tries++ {
			time.Sleep(time.Millisecond)
			shown = strings.Contains(string(buffer[:runtime.Stack(buffer, true)]), state)
		}
		fmt.Println(state, shown)
	}
	in <- <-out
	fmt.Println(<-done)
}
