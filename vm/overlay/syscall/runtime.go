package syscall

import (
	"internal/host"
	"internal/rt"
	"internal/settings"
)

func Exit(code int)    { rt.Exit(code) }
func Getpagesize() int { return host.PageSize() }

// Setenv writes to this slice, so it must be one that the collector scans.
func runtime_envs() []string { return append([]string(nil), host.Environ()...) }

func runtimeSetenv(key, value string) { settings.NoteVariable(key, value) }
func runtimeUnsetenv(key string)      { settings.NoteVariable(key, "") }
func runtimeClearenv(map[string]int)  { settings.NoteVariable("GODEBUG", "") }

// host.Syscall tells by a call itself whether it may wait, or replaces the process.

func runtime_entersyscall() {}
func runtime_exitsyscall()  {}
func runtime_BeforeExec()   {}
func runtime_AfterExec()    {}

func rawSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	return uintptr(host.Syscall(trap, a1, a2, a3, 0, 0, 0)), 0
}

func runtime_doAllThreadsSyscall(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, err uintptr) {
	r1, errno := splitResult(host.SyscallOnAllThreads(trap, a1, a2, a3, a4, a5, a6))
	return r1, 0, uintptr(errno)
}

func gettimeofday(tv *Timeval) Errno {
	*tv = NsecToTimeval(host.UnixNanos() / 1e3 * 1e3)
	return 0
}

func splitResult(result int) (uintptr, Errno) {
	return uintptr(max(result, -1)), Errno(max(-result, 0))
}
