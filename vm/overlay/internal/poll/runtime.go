package poll

import (
	"internal/rt"
	"syscall"
)

func runtimeNano() int64           { return rt.Nanotime() }
func runtime_Semacquire(s *uint32) { rt.Acquire(s, "semacquire", false) }
func runtime_Semrelease(s *uint32) { rt.Release(s) }

func runtime_pollServerInit()                 {}
func runtime_pollOpen(uintptr) (uintptr, int) { return 0, int(syscall.EPERM) }
