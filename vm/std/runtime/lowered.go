package runtime

import (
	"internal/rt"
	"unsafe"
)

// The compiler calls the functions in this file from code that it generates.

// The states in which a loop over a function can be misused. They are the compiler's numbers.
const (
	rangeStopped   = 0
	rangeRunning   = 2
	rangeFinished  = 3
	rangeSwallowed = 4
)

//go:noinline
func panicRangeState(state int) {
	const continued = "range function continued iteration after "
	switch state {
	case rangeStopped:
		panic(errorString(continued + "function for loop body returned false"))
	case rangeRunning:
		panic(errorString(continued + "loop body panic"))
	case rangeFinished:
		panic(errorString(continued + "whole loop exit"))
	case rangeSwallowed:
		panic(errorString("range function recovered a loop body panic and did not resume panicking"))
	}
}

// panicNilReceiver reports that a method with a value receiver was reached through a nil pointer.
//
//go:noinline
func panicNilReceiver(message string) {
	panic(plainError(message))
}

// missingVariable stands for the address of a variable that //go:linkname names, and that goesc doesn't have.
//
//go:noinline
func missingVariable(symbol string) unsafe.Pointer {
	rt.Fatal("cannot link to " + symbol + ": goesc's own package has no such variable")
	return nil
}

var sharedDefers *uintptr

// shareDefers starts a loop over a function whose body has a defer. It makes the one object by which Go lets that body
// reach the frame's deferred calls.
//
//go:noinline
func shareDefers(frame uintptr) { sharedDefers = &frame }
