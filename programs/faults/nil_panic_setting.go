// Under panicnil=1, recover stops a panic(nil) and returns nil. The setting is read at each such panic.
//
//go:debug panicnil=1
package main

import (
	"fmt"
	"iter"
	"os"
	"runtime"
	"sync"
)

func try(name string, f func()) {
	returned := false
	defer func() { fmt.Printf("%s: returned %v, recovered %T\n", name, returned, recover()) }()
	f()
	returned = true
}

type silent struct{}

func (silent) String() string { panic(nil) }

func main() {
	try("plain", func() { panic(nil) })
	try("error", func() { panic(error(nil)) })
	try("typed", func() { panic((*int)(nil)) })
	try("deferred", func() { defer panic(nil) })
	try("replaces", func() { defer func() { panic(nil) }(); panic("first") })
	try("replaced", func() { defer func() { panic("second") }(); panic(nil) })
	try("stopped", func() { defer func() { recover() }(); panic(nil) })
	try("printed", func() { fmt.Println(silent{}, 1) })
	once := sync.OnceFunc(func() { panic(nil) })
	try("once", once)
	try("once again", once)

	done := make(chan bool)
	go func() {
		defer close(done)
		try("Goexit", runtime.Goexit)
		fmt.Println("not reached")
	}()
	<-done
	done = make(chan bool)
	go func() {
		defer close(done)
		next, _ := iter.Pull(func(func(int) bool) { panic(nil) })
		try("Pull", func() { next() })
		fmt.Println("after Pull")
	}()
	<-done

	os.Setenv("GODEBUG", "panicnil=0")
	try("overridden", func() { panic(nil) })
	os.Unsetenv("GODEBUG")
	defer fmt.Println("deferred calls run")
	panic(nil)
}
