package math

// Only Go's assembly reads this, so the processor need not be asked at the start of every program.
var useFMA bool
