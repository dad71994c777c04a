package maphash

import (
	"internal/rt"
	"unsafe"
)

func runtime_rand() uint64 { return rt.Random() }

func runtime_memhash(p unsafe.Pointer, seed, size uintptr) uintptr {
	return uintptr(rt.HashBytes(unsafe.String((*byte)(p), size), uint64(seed)))
}

// Go takes the function from a map's type descriptor.
func comparableHash[T comparable](v T, seed Seed) uint64 { return rt.Hash(&v, seed.s) }
