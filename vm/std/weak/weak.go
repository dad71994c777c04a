// Package weak has pointers that do not keep their targets alive.
package weak

import (
	"internal/rt"
	"unsafe"
)

// A Pointer refers to a T until the collector finds that unreachable. Two are equal if they were made from equal
// pointers, and stay so afterwards.
type Pointer[T any] struct {
	_      [0]*T // forbids conversion between instances
	handle unsafe.Pointer
}

// Make returns a weak pointer to *ptr, which therefore escapes.
func Make[T any](ptr *T) Pointer[T] {
	if ptr == nil {
		return Pointer[T]{}
	}
	return Pointer[T]{handle: rt.MakeWeak(unsafe.Pointer(ptr))}
}

// Value returns the original pointer, or nil if its target has been collected.
func (p Pointer[T]) Value() *T {
	if p.handle == nil {
		return nil
	}
	return (*T)(rt.WeakValue(p.handle))
}
