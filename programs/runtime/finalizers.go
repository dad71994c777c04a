// Finalizers and cleanups run once their objects are unreachable, and not before.
package main

import (
	"fmt"
	"runtime"
	"time"
)

type node struct {
	name string
	next *node
}

var events = make(chan string, 16)

// next collects until some finalizer or cleanup has reported.
func next(tries int) string {
	for range tries {
		runtime.GC()
		select {
		case event := <-events:
			return event
		case <-time.After(time.Millisecond):
		}
	}
	return "nothing"
}

//go:noinline
func watched(name string, next *node) *node {
	n := &node{name, next}
	runtime.SetFinalizer(n, func(n *node) { events <- n.name })
	return n
}

//go:noinline
func otherSignatures() {
	runtime.SetFinalizer(&node{name: "as an interface"}, func(v any) (string, [9]int) {
		events <- v.(*node).name
		return "ignored", [9]int{}
	})
}

//go:noinline
func cleanups() {
	runtime.AddCleanup(new(node), func(text string) { events <- text }, "cleaned")
	runtime.AddCleanup(new(node), func(text string) { events <- text }, "stopped").Stop()
}

type holder struct{ n *node }

//go:noinline
func look(h *holder) string { return next(2) + " while held: " + h.n.name }

func main() {
	watched("outer", watched("inner", nil))
	fmt.Println(next(1000), next(1000))

	kept := watched("kept", nil)
	fmt.Println(next(2))
	runtime.KeepAlive(kept)
	fmt.Println(next(1000))

	runtime.SetFinalizer(watched("removed", nil), nil)
	fmt.Println(next(2))

	var h holder
	h.n = watched("through a stack object", nil)
	fmt.Println(look(&h))
	fmt.Println(next(1000))

	otherSignatures()
	fmt.Println(next(1000))
	cleanups()
	fmt.Println(next(1000), next(2))
}
