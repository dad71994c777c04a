package linux

import (
	"internal/host"
	"internal/rt"
)

const (
	exitGroupCall = 231
	// A result below this is no error, but a large number.
	leastErrorResult = -4095
)

func Syscall6(num, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr) {
	if num == exitGroupCall {
		// The reports are still to be written.
		rt.Exit(int(a1))
	}
	result := host.Syscall(num, a1, a2, a3, a4, a5, a6)
	if result < 0 && result >= leastErrorResult {
		return ^uintptr(0), 0, uintptr(-result)
	}
	return uintptr(result), 0, 0
}
