package linux

import "internal/host"

func Syscall6(num, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr) {
	result := host.Syscall(num, a1, a2, a3, a4, a5, a6)
	if result < 0 && result > -4096 {
		return ^uintptr(0), 0, uintptr(-result)
	}
	return uintptr(result), 0, 0
}
