package atomic

import "unsafe"

// The blank fields are those that fmt shows in Go. The methods do their own work, since a call costs more than it does.

type Int32 struct {
	_ struct{}
	v int32
}

func (x *Int32) Load() (val int32)           { return x.v }
func (x *Int32) Store(val int32)             { x.v = val }
func (x *Int32) Swap(new int32) (old int32)  { old, x.v = x.v, new; return }
func (x *Int32) Add(delta int32) (new int32) { x.v += delta; return x.v }
func (x *Int32) And(mask int32) (old int32)  { old = x.v; x.v &= mask; return }
func (x *Int32) Or(mask int32) (old int32)   { old = x.v; x.v |= mask; return }

//go:nosplit
func (x *Int32) CompareAndSwap(old, new int32) (swapped bool) {
	if swapped = x.v == old; swapped {
		x.v = new
	}
	return swapped
}

type Int64 struct {
	_ struct{}
	_ struct{}
	v int64
}

func (x *Int64) Load() (val int64)           { return x.v }
func (x *Int64) Store(val int64)             { x.v = val }
func (x *Int64) Swap(new int64) (old int64)  { old, x.v = x.v, new; return }
func (x *Int64) Add(delta int64) (new int64) { x.v += delta; return x.v }
func (x *Int64) And(mask int64) (old int64)  { old = x.v; x.v &= mask; return }
func (x *Int64) Or(mask int64) (old int64)   { old = x.v; x.v |= mask; return }

//go:nosplit
func (x *Int64) CompareAndSwap(old, new int64) (swapped bool) {
	if swapped = x.v == old; swapped {
		x.v = new
	}
	return swapped
}

type Uint32 struct {
	_ struct{}
	v uint32
}

func (x *Uint32) Load() (val uint32)            { return x.v }
func (x *Uint32) Store(val uint32)              { x.v = val }
func (x *Uint32) Swap(new uint32) (old uint32)  { old, x.v = x.v, new; return }
func (x *Uint32) Add(delta uint32) (new uint32) { x.v += delta; return x.v }
func (x *Uint32) And(mask uint32) (old uint32)  { old = x.v; x.v &= mask; return }
func (x *Uint32) Or(mask uint32) (old uint32)   { old = x.v; x.v |= mask; return }

//go:nosplit
func (x *Uint32) CompareAndSwap(old, new uint32) (swapped bool) {
	if swapped = x.v == old; swapped {
		x.v = new
	}
	return swapped
}

type Uint64 struct {
	_ struct{}
	_ struct{}
	v uint64
}

func (x *Uint64) Load() (val uint64)            { return x.v }
func (x *Uint64) Store(val uint64)              { x.v = val }
func (x *Uint64) Swap(new uint64) (old uint64)  { old, x.v = x.v, new; return }
func (x *Uint64) Add(delta uint64) (new uint64) { x.v += delta; return x.v }
func (x *Uint64) And(mask uint64) (old uint64)  { old = x.v; x.v &= mask; return }
func (x *Uint64) Or(mask uint64) (old uint64)   { old = x.v; x.v |= mask; return }

//go:nosplit
func (x *Uint64) CompareAndSwap(old, new uint64) (swapped bool) {
	if swapped = x.v == old; swapped {
		x.v = new
	}
	return swapped
}

type Uintptr struct {
	_ struct{}
	v uintptr
}

func (x *Uintptr) Load() (val uintptr)             { return x.v }
func (x *Uintptr) Store(val uintptr)               { x.v = val }
func (x *Uintptr) Swap(new uintptr) (old uintptr)  { old, x.v = x.v, new; return }
func (x *Uintptr) Add(delta uintptr) (new uintptr) { x.v += delta; return x.v }
func (x *Uintptr) And(mask uintptr) (old uintptr)  { old = x.v; x.v &= mask; return }
func (x *Uintptr) Or(mask uintptr) (old uintptr)   { old = x.v; x.v |= mask; return }

//go:nosplit
func (x *Uintptr) CompareAndSwap(old, new uintptr) (swapped bool) {
	if swapped = x.v == old; swapped {
		x.v = new
	}
	return swapped
}

type Pointer[T any] struct {
	_ [0]*T
	_ struct{}
	v unsafe.Pointer
}

func (x *Pointer[T]) Load() *T             { return (*T)(x.v) }
func (x *Pointer[T]) Store(val *T)         { x.v = unsafe.Pointer(val) }
func (x *Pointer[T]) Swap(new *T) (old *T) { return (*T)(SwapPointer(&x.v, unsafe.Pointer(new))) }

//go:nosplit
func (x *Pointer[T]) CompareAndSwap(old, new *T) (swapped bool) {
	return CompareAndSwapPointer(&x.v, unsafe.Pointer(old), unsafe.Pointer(new))
}

type Bool struct {
	_ struct{}
	v uint32
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func (x *Bool) Load() bool               { return x.v != 0 }
func (x *Bool) Store(val bool)           { x.v = bit(val) }
func (x *Bool) Swap(new bool) (old bool) { return SwapUint32(&x.v, bit(new)) != 0 }

//go:nosplit
func (x *Bool) CompareAndSwap(old, new bool) (swapped bool) {
	return CompareAndSwapUint32(&x.v, bit(old), bit(new))
}
