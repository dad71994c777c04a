package unix

import (
	"internal/host"
	"syscall"
)

func fcntl(fd, command, argument int32) (result, errno int32) {
	done := int32(host.Syscall(syscall.SYS_FCNTL, uintptr(fd), uintptr(command), uintptr(argument), 0, 0, 0))
	return max(done, -1), max(-done, 0)
}

func vgetrandom(buffer []byte, flags uint32) (n int, supported bool) { return host.GetRandom(buffer, flags) }
