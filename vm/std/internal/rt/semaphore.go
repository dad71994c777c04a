package rt

import "unsafe"

// Acquire waits until the count is positive, and takes one from it.
//
//go:nosplit
func Acquire(count *uint32, reason string, goesFirst bool) {
	if *count > 0 {
		*count--
		return
	}
	ParkOn(unsafe.Pointer(count), 0, reason, goesFirst)
	KeepAlive(unsafe.Pointer(count))
}

// Release adds one to the count, or hands it straight to the first goroutine that waits.
//
//go:nosplit
func Release(count *uint32) {
	if !WakeOne(unsafe.Pointer(count), 0) {
		*count++
	}
}

// KeepAlive keeps what p points to reachable up to this call.
//
//go:noescape
func KeepAlive(p unsafe.Pointer)
