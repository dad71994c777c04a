package os

import (
	"internal/host"
	"internal/rt"
	"syscall"
)

func runtime_args() []string { return rt.Args() }
func runtime_rand() uint64   { return rt.Random() }
func runtime_beforeExit(int) {}

// The process's own executable is goesc.
func executable() (string, error) { return host.Executable(), nil }

func sigpipe() {
	if signal := uint32(syscall.SIGPIPE); !host.IsSignalCaught(signal) && !host.IsSignalIgnored(signal) {
		rt.BrokenPipe()
	}
}
