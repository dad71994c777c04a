// Callers sees inlined calls, closures, methods and generic functions, and looks through wrappers.
package main

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
)

func where() {
	pcs := make([]uintptr, 16)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "main.") {
			fmt.Printf("%s:%d ", frame.Function, frame.Line)
		} else {
			fmt.Print(frame.Function, " ")
		}
	}
	fmt.Println()
}

type inner struct{}

func (inner) method() { where() }

type outer struct{ *inner }

func small()          { where() }
func generic[T any]() { small() }

func main() {
	generic[int]()
	var promoted interface{ method() } = outer{new(inner)}
	promoted.method()
	value := promoted.method
	value()

	done := make(chan bool)
	go func() {
		defer close(done)
		where()
	}()
	<-done

	pc, file, line, ok := runtime.Caller(0)
	fmt.Println(runtime.FuncForPC(pc).Name(), path.Base(file), path.IsAbs(file), line, ok)
	_, _, _, ok = runtime.Caller(100)
	fmt.Println(ok, runtime.FuncForPC(0) == nil)

	entry := reflect.ValueOf(where).Pointer()
	f := runtime.FuncForPC(entry)
	_, line = f.FileLine(entry)
	fmt.Println(f.Name(), f.Entry() == entry, line)

	defer func() {
		trace := string(debug.Stack())
		fmt.Println(strings.HasPrefix(trace, "goroutine 1 [running]:\n"), strings.Contains(trace, "\npanic("))
		fmt.Println(strings.Contains(trace, "callers.go:68"), recover())
	}()
	var missing map[int]int
	// The trace names the next line.
	missing[0] = 1
}
