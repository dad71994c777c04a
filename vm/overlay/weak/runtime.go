package weak

import (
	"internal/rt"
	"unsafe"
)

func runtime_registerWeakPointer(p unsafe.Pointer) unsafe.Pointer     { return rt.MakeWeak(p) }
func runtime_makeStrongFromWeak(handle unsafe.Pointer) unsafe.Pointer { return rt.WeakValue(handle) }
