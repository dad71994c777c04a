// Cancellation goes down a tree, through contexts of the user's own too.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

type key struct{}

// own has a channel that package context does not know.
type own struct {
	context.Context
	done chan struct{}
}

func (o own) Done() <-chan struct{} { return o.done }

func (o own) Err() error {
	select {
	case <-o.done:
		return context.DeadlineExceeded
	default:
		return nil
	}
}

func main() {
	top, cancel := context.WithCancelCause(context.Background())
	valued := context.WithValue(top, key{}, "v")
	var leaves []context.Context
	for i := range 4 {
		leaf, cancelLeaf := context.WithTimeout(valued, time.Hour)
		defer cancelLeaf()
		if leaves = append(leaves, leaf); i == 1 {
			cancelLeaf()
		}
	}
	detached := context.WithoutCancel(valued)
	called := make(chan string)
	stop := context.AfterFunc(leaves[0], func() { called <- "called" })
	fmt.Println(context.AfterFunc(top, func() { panic("stopped") })())

	cancel(errors.New("enough"))
	for _, leaf := range leaves {
		<-leaf.Done()
		fmt.Println(leaf.Err(), context.Cause(leaf), leaf.Value(key{}))
	}
	fmt.Println(<-called, stop(), detached, detached.Err(), context.Cause(detached), detached.Value(key{}))

	timed, cancelTimed := context.WithTimeoutCause(detached, time.Millisecond, errors.New("slow"))
	defer cancelTimed()
	<-timed.Done()
	fmt.Println(timed.Err(), context.Cause(timed))

	custom := own{context.Background(), make(chan struct{})}
	below, cancelBelow := context.WithCancel(custom)
	defer cancelBelow()
	close(custom.done)
	<-below.Done()
	fmt.Println(below, below.Err())
}
