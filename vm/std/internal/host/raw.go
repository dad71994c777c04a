package host

// Syscall makes any system call. One that may wait parks its caller.
func Syscall(number, a1, a2, a3, a4, a5, a6 uintptr) int

// SyscallOnAllThreads makes a call that changes an attribute of a thread. While there are helper threads, it fails with
// ENOTSUP for all but the calls that set user and group ids.
func SyscallOnAllThreads(number, a1, a2, a3, a4, a5, a6 uintptr) int

// GetRandom does what the system call getrandom does, without entering the kernel, if that is new enough.
//
//go:noescape
func GetRandom(buffer []byte, flags uint32) (n int, supported bool)

// A Child says what a new process is to run, and in what surroundings. The native has a struct of the same layout.
type Child struct {
	Path, Root, Folder     *byte   // C strings; the last two may be nil
	Arguments, Environment []*byte // C strings, and then nil
	Files                  []uintptr
	AmbientCapabilities    []uintptr
	Groups                 []uint32
	UserMap, GroupMap      []byte // for the child to write after it has called unshare
	FileLimit              *[2]uint64

	CloneFlags, UnshareFlags uintptr
	GoAhead                  [2]int // a pipe that brings an error number or zero, once the parent has mapped the ids
	Report                   int    // takes an error number if the child fails
	Cgroup                   int
	ProcessGroup             int
	Terminal                 int
	ParentDeathSignal        int
	User, Group              uint32

	UsesCgroup, AwaitsGoAhead, AllowsSetGroups, SetsGroups, SetsUser bool
	StartsSession, SetsProcessGroup, TakesForeground                 bool
	LeavesTerminal, TakesTerminal, IsTraced                          bool
}

// Start returns the id of the new process. With CLONE_PIDFD, it stores a descriptor for it.
//
//go:noescape
func Start(child *Child, pidfd *int32) int

// ProbePidfd is Start for a child that ends at once, and sends no signal when it does.
//
//go:noescape
func ProbePidfd(pidfd *int32) int

// Executable returns the absolute path that starts this program again, when this program executes it.
func Executable() string

// CatchSignal has a signal kept for TakeSignal, in place of its usual effect, until ReleaseSignal or IgnoreSignal.
func CatchSignal(signal uint32) int

func ReleaseSignal(signal uint32)
func IgnoreSignal(signal uint32)
func IsSignalCaught(signal uint32) bool
func IsSignalIgnored(signal uint32) bool
func IsSignalPending() bool

// TakeSignal returns a caught signal that has arrived, or zero.
func TakeSignal() uint32

// SignalBell returns a descriptor that becomes readable when a signal arrives after TakeSignal has found none.
func SignalBell() int
