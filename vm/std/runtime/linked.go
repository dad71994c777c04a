package runtime

import (
	"internal/host"
	"internal/rt"
	"unsafe"
)

// Libraries reach these by //go:linkname: for a cheap clock, random numbers, hashes, raw memory and the scheduler.

func nanotime() int64  { return rt.Nanotime() }
func nanotime1() int64 { return rt.Nanotime() }
func cputicks() int64  { return rt.Nanotime() }

func walltime() (sec int64, nsec int32) {
	wall := host.UnixNanos()
	return wall / 1e9, int32(wall % 1e9)
}

func rand() uint64               { return rt.Random() }
func fastrand() uint32           { return uint32(rt.Random()) }
func fastrand64() uint64         { return rt.Random() }
func fastrandu() uint            { return uint(rt.Random()) }
func fastrandn(n uint32) uint32  { return uint32(uint64(fastrand()) * uint64(n) >> 32) }
func cheaprand() uint32          { return fastrand() }
func cheaprand64() int64         { return int64(rt.Random() >> 1) }
func cheaprandn(n uint32) uint32 { return fastrandn(n) }

func stringHash(s string, seed uintptr) uintptr        { return uintptr(rt.HashBytes(s, uint64(seed))) }
func strhash(p unsafe.Pointer, seed uintptr) uintptr   { return stringHash(*(*string)(p), seed) }
func memhash32(p unsafe.Pointer, seed uintptr) uintptr { return memhash(p, seed, 4) }
func memhash64(p unsafe.Pointer, seed uintptr) uintptr { return memhash(p, seed, 8) }

func memhash(p unsafe.Pointer, seed, size uintptr) uintptr {
	return stringHash(unsafe.String((*byte)(p), size), seed)
}

func bytesHash(b []byte, seed uintptr) uintptr {
	return stringHash(unsafe.String(unsafe.SliceData(b), len(b)), seed)
}

func nilinterhash(p unsafe.Pointer, seed uintptr) uintptr { return rt.HashAt[any](p, seed) }
func efaceHash(value any, seed uintptr) uintptr           { return uintptr(rt.Hash(&value, uint64(seed))) }

func memmove(to, from unsafe.Pointer, size uintptr) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

func memequal(a, b unsafe.Pointer, size uintptr) bool {
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}

func memclrNoHeapPointers(p unsafe.Pointer, size uintptr) { clear(unsafe.Slice((*byte)(p), size)) }
func memclrHasPointers(p unsafe.Pointer, size uintptr)    { memclrNoHeapPointers(p, size) }
func noescape(p unsafe.Pointer) unsafe.Pointer            { return rt.NoEscape(p) }

func mallocgc(size uintptr, typ unsafe.Pointer, needsZero bool) unsafe.Pointer {
	if typ != nil {
		rt.Fatal("runtime.mallocgc: goesc allocates only memory without pointers this way")
	}
	return unsafe.Pointer(unsafe.SliceData(make([]byte, size)))
}

var auxv = host.AuxiliaryVector()

func getAuxv() []uintptr { return auxv }

func procPin() int         { rt.Pin(); return 0 }
func procUnpin()           { rt.Unpin() }
func goyield()             { rt.Yield() }
func semacquire(s *uint32) { rt.Acquire(s, "semacquire", false) }
func semrelease(s *uint32) { rt.Release(s) }
func throw(message string) { rt.Fatal(message) }
func fatal(message string) { rt.Fatal(message) }

// Spinning waits for another thread, and there is none.
func procyield(cycles uint32) {}
func osyield()                {}

// haveHighResSleep is linked to as well. It says that a sleep can be shorter than a scheduler's tick.
var haveHighResSleep = true

// Go's math/bits panics with these.
var (
	overflowError error = errorString("integer overflow")
	divideError   error = errorString("integer divide by zero")
)

// zeroVal is linked to as a source of zero values.
var zeroVal [1024]byte
