// Package rt is what the machine offers to the built-in packages. A function without a body is a native.
//
// One thread runs all goroutines. It switches only at calls of Go functions, at the back edges of loops, and where a
// goroutine blocks. It never switches against its will inside a function marked //go:nosplit, nor between an
// allocation and the next statement. So such a function is atomic up to its first Park, if all that it calls are
// natives or //go:nosplit too.
package rt

import "unsafe"

// G names a goroutine. It is not a pointer, and it is never zero.
type G uintptr

// Current returns the running goroutine.
func Current() G

// Park blocks the running goroutine until some other calls Ready on it. Stack traces show the reason.
//
//go:noescape
func Park(reason string)

// Ready makes a parked goroutine runnable.
func Ready(g G)

// SwitchTo parks the running goroutine and runs g, which is parked, in its place.
func SwitchTo(g G)

// Yield lets the other runnable goroutines go first.
func Yield()

// Nanotime reads the monotonic clock.
func Nanotime() int64

// ParkUntil is Park with a deadline on the monotonic clock. Ready ends it early.
//
//go:noescape
func ParkUntil(deadline int64, reason string)

// WaitReadable parks the running goroutine until a read of the file descriptor would not block.
func WaitReadable(fd int)

// Daemon marks the running goroutine as the library's own: counts and traces leave it out.
func Daemon()

// Exit ends the program at once. Buffered output and statistics are still written.
func Exit(status int)

// Fatal ends the program with "fatal error: " and the message, a stack trace, and status 2.
func Fatal(message string)

// Args returns the program's name and arguments.
func Args() []string

// Random returns 64 random bits, which --seed fixes.
func Random() uint64

// NoEscape returns p, and hides the connection from escape analysis.
//
//go:noescape
func NoEscape(p unsafe.Pointer) unsafe.Pointer
