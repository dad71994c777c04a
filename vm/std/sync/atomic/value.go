package atomic

import "unsafe"

type Value struct{ v any }

// typeOf returns an interface's first word.
//
//go:nosplit
func typeOf(x any) uintptr { return *(*uintptr)(unsafe.Pointer(&x)) }

// admit panics unless x may be put in v by the named operation.
//
//go:nosplit
func (v *Value) admit(x any, operation string) {
	if x == nil {
		panic("sync/atomic: " + operation + " of nil value into Value")
	} else if v.v != nil && typeOf(v.v) != typeOf(x) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

func (v *Value) Load() (val any) { return v.v }

//go:nosplit
func (v *Value) Store(val any) {
	v.admit(val, "store")
	v.v = val
}

//go:nosplit
func (v *Value) Swap(new any) (old any) {
	v.admit(new, "swap")
	old, v.v = v.v, new
	return old
}

//go:nosplit
func (v *Value) CompareAndSwap(old, new any) (swapped bool) {
	if old != nil && new != nil && typeOf(old) != typeOf(new) {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	v.admit(new, "compare and swap")
	if swapped = v.v == old; swapped {
		v.v = new
	}
	return swapped
}
