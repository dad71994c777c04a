package os

import (
	"internal/host"
	"internal/rt"
	"internal/testrun"
	"syscall"
)

var Args = rt.Args()

func Exit(code int) {
	if code == 0 && testrun.Guarded {
		panic("unexpected call to os.Exit(0) during test")
	}
	rt.Exit(code)
}

func Getpid() int      { return syscall.Getpid() }
func Getppid() int     { return syscall.Getppid() }
func Getuid() int      { return syscall.Getuid() }
func Geteuid() int     { return syscall.Geteuid() }
func Getgid() int      { return syscall.Getgid() }
func Getegid() int     { return syscall.Getegid() }
func Getpagesize() int { return syscall.Getpagesize() }

func Getgroups() ([]int, error) {
	groups, err := syscall.Getgroups()
	return groups, NewSyscallError("getgroups", err)
}

func Hostname() (name string, err error) { return host.Hostname(), nil }

// Executable returns the path of goesc, which is what started the process.
func Executable() (string, error) { return Readlink("/proc/self/exe") }

func Getwd() (dir string, err error) {
	if dir = Getenv("PWD"); dir != "" && dir[0] == '/' {
		claimed, _ := Stat(dir)
		if actual, _ := Stat("."); SameFile(claimed, actual) {
			return dir, nil
		}
	}
	dir, err = syscall.Getwd()
	return dir, NewSyscallError("getwd", err)
}

type Signal interface {
	String() string
	Signal()
}

var Interrupt Signal = syscall.SIGINT
var Kill Signal = syscall.SIGKILL

//goesc:unsupported goesc does not start or control other processes
type ProcAttr struct{}

//goesc:unsupported goesc does not start or control other processes
type Process struct{}

//goesc:unsupported goesc does not start or control other processes
type ProcessState struct{}

//goesc:unsupported goesc does not start or control other processes
func FindProcess(pid int) (*Process, error)

//goesc:unsupported goesc does not start or control other processes
func StartProcess(name string, argv []string, attr *ProcAttr) (*Process, error)
