package abi

// Go's compiler moves what v points to off the stack, which could move and so change v's hash. Stacks here never move.
func EscapeNonString[T any](v T) {}
