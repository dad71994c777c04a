// Package atomic offers operations that no other goroutine can see half done.
//
// One thread runs all goroutines, and it switches only where a call or a loop starts. These functions have neither; one
// that branches is //go:nosplit, so that no caller's loop can start inside an inlined copy.
package atomic

import "unsafe"

func LoadInt32(addr *int32) (val int32)             { return *addr }
func StoreInt32(addr *int32, val int32)             { *addr = val }
func SwapInt32(addr *int32, new int32) (old int32)  { old, *addr = *addr, new; return }
func AddInt32(addr *int32, delta int32) (new int32) { *addr += delta; return *addr }
func AndInt32(addr *int32, mask int32) (old int32)  { old = *addr; *addr &= mask; return }
func OrInt32(addr *int32, mask int32) (old int32)   { old = *addr; *addr |= mask; return }

//go:nosplit
func CompareAndSwapInt32(addr *int32, old, new int32) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}

func LoadInt64(addr *int64) (val int64)             { return *addr }
func StoreInt64(addr *int64, val int64)             { *addr = val }
func SwapInt64(addr *int64, new int64) (old int64)  { old, *addr = *addr, new; return }
func AddInt64(addr *int64, delta int64) (new int64) { *addr += delta; return *addr }
func AndInt64(addr *int64, mask int64) (old int64)  { old = *addr; *addr &= mask; return }
func OrInt64(addr *int64, mask int64) (old int64)   { old = *addr; *addr |= mask; return }

//go:nosplit
func CompareAndSwapInt64(addr *int64, old, new int64) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}

func LoadUint32(addr *uint32) (val uint32)              { return *addr }
func StoreUint32(addr *uint32, val uint32)              { *addr = val }
func SwapUint32(addr *uint32, new uint32) (old uint32)  { old, *addr = *addr, new; return }
func AddUint32(addr *uint32, delta uint32) (new uint32) { *addr += delta; return *addr }
func AndUint32(addr *uint32, mask uint32) (old uint32)  { old = *addr; *addr &= mask; return }
func OrUint32(addr *uint32, mask uint32) (old uint32)   { old = *addr; *addr |= mask; return }

//go:nosplit
func CompareAndSwapUint32(addr *uint32, old, new uint32) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}

func LoadUint64(addr *uint64) (val uint64)              { return *addr }
func StoreUint64(addr *uint64, val uint64)              { *addr = val }
func SwapUint64(addr *uint64, new uint64) (old uint64)  { old, *addr = *addr, new; return }
func AddUint64(addr *uint64, delta uint64) (new uint64) { *addr += delta; return *addr }
func AndUint64(addr *uint64, mask uint64) (old uint64)  { old = *addr; *addr &= mask; return }
func OrUint64(addr *uint64, mask uint64) (old uint64)   { old = *addr; *addr |= mask; return }

//go:nosplit
func CompareAndSwapUint64(addr *uint64, old, new uint64) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}

func LoadUintptr(addr *uintptr) (val uintptr)               { return *addr }
func StoreUintptr(addr *uintptr, val uintptr)               { *addr = val }
func SwapUintptr(addr *uintptr, new uintptr) (old uintptr)  { old, *addr = *addr, new; return }
func AddUintptr(addr *uintptr, delta uintptr) (new uintptr) { *addr += delta; return *addr }
func AndUintptr(addr *uintptr, mask uintptr) (old uintptr)  { old = *addr; *addr &= mask; return }
func OrUintptr(addr *uintptr, mask uintptr) (old uintptr)   { old = *addr; *addr |= mask; return }

//go:nosplit
func CompareAndSwapUintptr(addr *uintptr, old, new uintptr) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}

func LoadPointer(addr *unsafe.Pointer) (val unsafe.Pointer) { return *addr }
func StorePointer(addr *unsafe.Pointer, val unsafe.Pointer) { *addr = val }
func SwapPointer(addr *unsafe.Pointer, new unsafe.Pointer) (old unsafe.Pointer) {
	old, *addr = *addr, new
	return
}

//go:nosplit
func CompareAndSwapPointer(addr *unsafe.Pointer, old, new unsafe.Pointer) (swapped bool) {
	if swapped = *addr == old; swapped {
		*addr = new
	}
	return swapped
}
