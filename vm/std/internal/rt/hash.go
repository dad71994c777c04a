package rt

import "unsafe"

// Hash returns the hash that a map would give the value at p. It panics if that holds a value which can't be hashed.
func Hash[T any](p *T, seed uint64) uint64 { return hash((*T)(NoEscape(unsafe.Pointer(p))), seed) }

// HashAt is Hash in the form that Go's type descriptors have it.
func HashAt[T any](p unsafe.Pointer, seed uintptr) uintptr {
	return uintptr(Hash((*T)(p), uint64(seed)))
}

//go:noescape
func hash(pointer any, seed uint64) uint64

// HashBytes returns the hash that a map would give the bytes as a string.
//
//go:noescape
func HashBytes(bytes string, seed uint64) uint64

// Pointee returns the descriptor of the type that pointer would point to. It starts with the type's size.
//
//go:noescape
func Pointee(pointer any) unsafe.Pointer

// StringOffsets returns where the strings lie in a value of a comparable type.
func StringOffsets(descriptor unsafe.Pointer) []uintptr

// IsComparable says whether values of the type that pointer would point to can be compared.
//
//go:noescape
func IsComparable(pointer any) bool

// Equal compares the value at pointer with one of the same type at other, as == does.
//
//go:noescape
func Equal(pointer any, other unsafe.Pointer) bool
