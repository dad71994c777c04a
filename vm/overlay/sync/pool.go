package sync

import "internal/rt"

// There is one processor, and pinning to it keeps other goroutines from running.

func runtime_procPin() int { rt.Pin(); return 0 }
func runtime_procUnpin()   { rt.Unpin() }

func runtime_randn(n uint32) uint32                 { return uint32(rt.Random() >> 32 * uint64(n) >> 32) }
func runtime_LoadAcquintptr(p *uintptr) uintptr     { return *p }
func runtime_StoreReluintptr(p *uintptr, v uintptr) { *p = v }

// Go empties the pools as each collection starts. Here Go code can't run then, so that is done as the program asks for
// one, and just after any other.
func runtime_registerPoolCleanup(func()) {
	rt.BeforeCollection = agePools
	rt.AtNextCollection(afterCollection)
}

// The latest collection that the pools have been aged for.
var agedFor int

func agePools(collection int) {
	rt.Pin()
	if collection > agedFor {
		agedFor = collection
		poolCleanup()
	}
	rt.Unpin()
}

func afterCollection() {
	agePools(rt.Collections())
	rt.AtNextCollection(afterCollection)
}
