package sync

import (
	"internal/rt"
	"unsafe"
)

func throw(message string)    { rt.Fatal(message) }
func fatal(message string)    { rt.Fatal(message) }
func runtime_rand() uint64    { return rt.Random() }
func runtime_nanotime() int64 { return rt.Nanotime() }

// With one thread, a lock's holder can't run while another goroutine spins.
func runtime_canSpin(int) bool { return false }
func runtime_doSpin()          {}

func runtime_SemacquireMutex(s *uint32, first bool, _ int) { rt.Acquire(s, "sync.Mutex.Lock", first) }
func runtime_Semrelease(s *uint32, _ bool, _ int)          { rt.Release(s) }

// Go takes the two functions from a map's type descriptor.
func (ht *HashTrieMap[K, V]) initSlow() {
	ht.initMu.Lock()
	defer ht.initMu.Unlock()
	if ht.inited.Load() == 0 {
		ht.keyHash, ht.valEqual, ht.seed = rt.HashAt[K], nil, uintptr(rt.Random())
		if rt.IsComparable((*V)(nil)) {
			ht.valEqual = equalAt[V]
		}
		ht.root.Store(newIndirectNode[K, V](nil))
		ht.inited.Store(1)
	}
}

func equalAt[V any](a, b unsafe.Pointer) bool { return rt.Equal((*V)(a), b) }
