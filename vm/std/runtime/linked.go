package runtime

import "internal/rt"

// Libraries reach these by //go:linkname, for a cheap clock and cheap random numbers.

func nanotime() int64           { return rt.Nanotime() }
func fastrand() uint32          { return uint32(rt.Random()) }
func fastrand64() uint64        { return rt.Random() }
func fastrandn(n uint32) uint32 { return uint32(uint64(fastrand()) * uint64(n) >> 32) }

// haveHighResSleep is linked to as well. It says that a sleep can be shorter than a scheduler's tick.
var haveHighResSleep = true

// Go's math/bits panics with these.
var (
	overflowError error = errorString("integer overflow")
	divideError   error = errorString("integer divide by zero")
)
