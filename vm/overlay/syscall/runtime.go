package syscall

import (
	"internal/host"
	"internal/rt"
	"internal/settings"
)

func Exit(code int)    { rt.Exit(code) }
func Getpagesize() int { return host.PageSize() }

func runtime_envs() []string          { return host.Environ() }
func runtimeSetenv(key, value string) { settings.NoteVariable(key, value) }
func runtimeUnsetenv(key string)      { settings.NoteVariable(key, "") }
func runtimeClearenv(map[string]int)  { settings.NoteVariable("GODEBUG", "") }

func runtime_entersyscall() {}
func runtime_exitsyscall()  {}

func rawSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	return uintptr(host.Syscall(trap, a1, a2, a3, 0, 0, 0)), 0
}
