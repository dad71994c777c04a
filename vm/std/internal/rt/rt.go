// Package rt is what the machine offers to the built-in packages. A function without a body is a native.
//
// One thread runs all goroutines. It switches only at calls of Go functions, at the back edges of loops, and where a
// goroutine blocks. It never switches against its will inside a built-in function marked //go:nosplit, nor between an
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

// ParkFor is Park for a goroutine that only one which can reach the object will make ready. That lets --leaks tell
// whether it is stuck. The caller must keep the object alive.
//
//go:noescape
func ParkFor(object unsafe.Pointer, reason string)

// Ready makes a parked goroutine runnable. It does nothing to one that is runnable already.
func Ready(g G)

// ParkOn is Park until WakeOne is called with the same address and tag. The caller must keep the address alive.
//
//go:noescape
func ParkOn(address unsafe.Pointer, tag uint32, reason string, goesFirst bool)

// WakeOne readies the first goroutine that waits in ParkOn, and says whether there was one.
//
//go:noescape
func WakeOne(address unsafe.Pointer, tag uint32) bool

// Pin keeps other goroutines from running until Unpin. The caller must not block meanwhile.
func Pin()

func Unpin()

// BeginUncounted is Pin, and also keeps allocations out of the counts until EndUncounted. It is for what Go's runtime keeps
// outside its heap.
func BeginUncounted()

func EndUncounted()

var (
	neverSet bool
	matched  []byte
)

// Match makes an object that Go's code would make at this point and ours has no use for, so that the counts agree.
func Match(bytes int) {
	if object := make([]byte, bytes); neverSet {
		matched = object
	}
}

// SwitchTo parks the running goroutine and runs g, which is parked, in its place. The object is as for ParkFor.
//
//go:noescape
func SwitchTo(g G, object unsafe.Pointer)

// Yield lets the other runnable goroutines go first.
func Yield()

// Nanotime reads the monotonic clock.
func Nanotime() int64

// BenchmarkTime is a monotonic clock that stands still while goesc compiles, or initialises the library's variables.
// A Go binary has done both before any benchmark starts.
func BenchmarkTime() int64

// ParkUntil is Park with a deadline on the monotonic clock. Ready ends it early.
//
//go:noescape
func ParkUntil(deadline int64, reason string)

// ParkForIO is Park until a read of the file descriptor, or a write, would not block, or until the deadline if that
// is not zero. Ready ends it early. It returns zero, or at once an error's number with its sign changed.
func ParkForIO(fd int, write bool, deadline int64) int

// BrokenPipe ends the program by SIGPIPE, as a write to a stdout or stderr that nobody reads does in Go.
func BrokenPipe()

// IsPrecise reports whether the run is in precise mode.
func IsPrecise() bool

// Collections counts the collector's finished cycles.
func Collections() int

// Daemon marks the running goroutine as the library's own: counts and traces leave it out.
func Daemon()

// Exit ends the program at once. Reports are still written.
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

// FuncPC returns the program counter of a func value's entry, for runtime.FuncForPC. It is zero only for nil.
//
//go:noescape
func FuncPC(fn unsafe.Pointer) uintptr

// CloneStrings gives each string in the comparable value at pointer a copy of its bytes.
//
//go:noescape
func CloneStrings(pointer any)

// MakeWeak returns a handle that does not keep p alive. While p lives, it has one handle.
func MakeWeak(p unsafe.Pointer) (handle unsafe.Pointer)

// WeakValue returns the pointer of a handle, or nil once a collection has found it unreachable.
func WeakValue(handle unsafe.Pointer) unsafe.Pointer

// Collect runs a whole collection.
func Collect()

// BeforeCollection, unless it is nil, is told the number of a collection that the program is about to ask for.
var BeforeCollection func(collection int)

// AtNextCollection has f called as a cleanup, after the next collection.
func AtNextCollection(f func())

// ReleaseMemory gives the memory that holds nothing back to the system.
func ReleaseMemory()

// Allocated counts all that the program has allocated in the heap.
func Allocated() (objects, bytes uint64)

// Pause returns the length of a recent collection and its end in Unix time, in nanoseconds. The latest has age zero.
// Both are zero if there was no such collection.
func Pause(age int) (length, end int64)

// TotalPause returns the nanoseconds that all collections have taken.
func TotalPause() int64

// SetGCPercent changes GOGC, which is negative for off, and returns the old setting.
func SetGCPercent(percent int32) int

// SetMemoryLimit changes GOMEMLIMIT, unless limit is negative, and returns the old setting.
func SetMemoryLimit(limit int64) int64

// SetMaxStack changes the most bytes that one goroutine's stack may take, and returns the old setting.
func SetMaxStack(bytes int) int

var maxThreads = 10000

// SetMaxThreads changes how many threads may run goroutines, and returns the old setting. One does.
func SetMaxThreads(threads int) (old int) {
	if threads < 1 {
		Fatal("thread exhaustion")
	}
	old, maxThreads = maxThreads, threads
	return old
}

// SetTraceback changes GOTRACEBACK, though not to less than the environment asks for.
//
//go:noescape
func SetTraceback(level string)

// SetCrashOutput has crashes reported to a duplicate of fd as well, or to none if fd is negative. It says whether the
// duplicate was made.
func SetCrashOutput(fd int) bool
