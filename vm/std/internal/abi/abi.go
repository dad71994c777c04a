// Package abi has the few names that packages in a Go installation need from Go's internal/abi. Go's type descriptors
// are not among them.
package abi

// PCLnTabMagic starts the line table of a Go binary, and tells debug/gosym its format.
type PCLnTabMagic uint32

const (
	Go12PCLnTabMagic  PCLnTabMagic = 0xfffffffb
	Go116PCLnTabMagic PCLnTabMagic = 0xfffffffa
	Go118PCLnTabMagic PCLnTabMagic = 0xfffffff0
	Go120PCLnTabMagic PCLnTabMagic = 0xfffffff1
)

// Escape returns x, and moves whatever it points to onto the heap.
func Escape[T any](x T) T {
	if never {
		heap = x
	}
	return x
}

// EscapeNonString has Go move what x points to off a stack, which could move and so change the hash of x. Stacks here
// never move.
func EscapeNonString[T any](x T) {}

var (
	never bool
	heap  any
)
