// Package runtime controls goroutines and the collector, and holds what compiled code calls to panic and to print.
package runtime

import (
	"internal/installation"
	"internal/rt"
)

// Programs see Go's own compiler on amd64, whose sizes and layouts they get.
const (
	Compiler        = "gc"
	GOARCH   string = "amd64"
	GOOS     string = "linux"
)

// Version returns the release of Go whose behaviour is followed.
func Version() string { return installation.Version }

// GOROOT returns the Go installation that goesc reads packages from, or "" if there is none.
func GOROOT() string { return installation.Root }

// Gosched lets the other runnable goroutines go first.
func Gosched() { rt.Yield() }

// NumGoroutine counts the goroutines that have started and not ended.
func NumGoroutine() int

// NumCPU is 1, since one thread runs all goroutines.
func NumCPU() int { return 1 }

var maxProcs = 1

// GOMAXPROCS returns the last setting, and replaces it if n is positive. It is an upper bound: whatever it is, one
// goroutine runs at a time.
func GOMAXPROCS(n int) int {
	old := maxProcs
	if n > 0 {
		maxProcs = n
	}
	return old
}

// SetDefaultGOMAXPROCS undoes GOMAXPROCS.
func SetDefaultGOMAXPROCS() { maxProcs = NumCPU() }

// NumCgoCall is 0, since there is no cgo.
func NumCgoCall() int64 { return 0 }

// LockOSThread keeps the goroutine on its thread, which every goroutine is: there is only one.
func LockOSThread() {}

// UnlockOSThread undoes LockOSThread.
func UnlockOSThread() {}

// Breakpoint ends the program, as a breakpoint trap does without a debugger.
func Breakpoint() { rt.Fatal("SIGTRAP: trace trap") }

// KeepAlive keeps x reachable up to this call.
//
//go:noescape
func KeepAlive(x any)

// A Pinner keeps objects alive and in place. Objects never move, so holding them is enough.
type Pinner struct {
	pinned []any
}

// Pin holds the object that pointer points to, until Unpin.
func (p *Pinner) Pin(pointer any) {
	if pointer == nil {
		panic(errorString("runtime.Pinner: argument is nil"))
	}
	if kind, _, name, _ := inspect(pointer); kind != kindPointer && kind != kindUnsafePointer {
		panic(errorString("runtime.Pinner: argument is not a pointer: " + name))
	}
	p.pinned = append(p.pinned, pointer)
}

// Unpin lets go of all that p holds.
func (p *Pinner) Unpin() { p.pinned = nil }
