package unique

import (
	"internal/abi"
	"internal/rt"
	"unsafe"
)

func runtime_rand() uint64 { return rt.Random() }

// Go takes the hash function and the places of strings from its type descriptors.

func newCanonMap[T comparable]() *canonMap[T] {
	m := &canonMap[T]{hash: rt.HashAt[T], seed: uintptr(rt.Random())}
	m.root.Store(newIndirectNode[T](nil))
	return m
}

func makeCloneSeq(typ *abi.Type) cloneSeq { return cloneSeq{rt.StringOffsets(unsafe.Pointer(typ))} }
