// A Format method keeps fmt's printer, and a later call with that printer is cut short while it holds a local.
package main

import (
	"fmt"
	"runtime"
)

var kept []fmt.State

type keeper struct{}

func (keeper) Format(state fmt.State, verb rune) { kept = append(kept, state) }

type note struct {
	text *string
	fail func()
}

func (n *note) String() string { n.fail(); return *n.text }

type faultyWriter struct{}

func (faultyWriter) Write([]byte) (int, error) { panic("no room") }

type faultyError struct{}

func (faultyError) Error() string { panic("again") }

//go:noinline
func show(style int, fail func()) {
	text := fmt.Sprint("note ", style)
	local := note{&text, fail}
	switch style {
	case 0:
		fmt.Fprint(faultyWriter{}, keeper{}, &local)
	case 1:
		fmt.Fprintf(faultyWriter{}, "%v %v", keeper{}, &local)
	case 2:
		fmt.Fprintln(faultyWriter{}, keeper{}, []*note{&local})
	}
}

func main() {
	for style := range 3 {
		for _, fail := range []func(){func() {}, runtime.Goexit, func() { panic(faultyError{}) }} {
			ended := make(chan any)
			go func() {
				defer func() { ended <- recover() }()
				show(style, fail)
			}()
			fmt.Println(style, <-ended)
			runtime.GC()
		}
	}
	fmt.Println(len(kept))
}
