package rt

import "unsafe"

// Hash returns the hash that a map would give the value at p. It panics if that holds a value which can't be hashed.
func Hash[T any](p *T, seed uint64) uint64 { return hash((*T)(NoEscape(unsafe.Pointer(p))), seed) }

//go:noescape
func hash(pointer any, seed uint64) uint64

// IsComparable says whether values of the type that pointer would point to can be compared.
//
//go:noescape
func IsComparable(pointer any) bool

// Equal compares the value at pointer with one of the same type at other, as == does.
//
//go:noescape
func Equal(pointer any, other unsafe.Pointer) bool
