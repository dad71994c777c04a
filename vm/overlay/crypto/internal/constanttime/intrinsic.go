package constanttime

import "unsafe"

// Go's compiler supplies this body. Reading the bool's byte takes no branch.
func boolToUint8(b bool) uint8 { return *(*uint8)(unsafe.Pointer(&b)) }
