package abi

// EscapeNonString sends what v points to to the heap, unless that is only text. The analysis knows of the exception.
//
//go:noinline
func EscapeNonString[T any](v T) { Escape(v) }
