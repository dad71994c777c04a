package p

import "syscall"

var _ = syscall.Syscall // error: syscall.Syscall is not supported by goesc: goesc makes no raw system calls
