package atomic

import "internal/rt"

func runtime_procPin() int { rt.Pin(); return 0 }
func runtime_procUnpin()   { rt.Unpin() }
