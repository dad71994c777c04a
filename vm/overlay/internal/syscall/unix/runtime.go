package unix

import (
	"internal/host"
	"syscall"
)

func fcntl(fd, command, argument int32) (result, errno int32) {
	done := int32(host.Syscall(syscall.SYS_FCNTL, uintptr(fd), uintptr(command), uintptr(argument), 0, 0, 0))
	return max(done, -1), max(-done, 0)
}

// Callers fall back on the system call.
func vgetrandom([]byte, uint32) (n int, supported bool) { return 0, false }
