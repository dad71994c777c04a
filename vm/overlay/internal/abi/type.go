package abi

import "internal/rt"

// TypeFor returns goesc's descriptor, which has only its size where Go's has it.
func TypeFor[T any]() *Type { return (*Type)(rt.Pointee((*T)(nil))) }
