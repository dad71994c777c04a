// Package host holds the system calls behind os and syscall.
//
// A negative result is an error number with its sign changed. Interrupted calls are retried. No call stops other
// goroutines while it waits for another process: Read and Write never wait, and Open, Lock and Sync park their caller.
package host

import "unsafe"

// WorkingDir, as the dir of a call, makes a relative path start at the working directory.
const WorkingDir = -100

// KeepTime, as a count of nanoseconds, tells SetTimes to leave that time as it is.
const KeepTime = 1<<30 - 2

// Read fills a prefix of p. It fails with EAGAIN where it would block.
//
//go:noescape
func Read(fd int, p []byte) int

// Write writes a prefix of p. It fails with EAGAIN where it would block.
//
//go:noescape
func Write(fd int, p []byte) int

//go:noescape
func ReadAt(fd int, p []byte, offset int64) int

//go:noescape
func WriteAt(fd int, p []byte, offset int64) int

func Seek(fd int, offset int64, whence int) int64
func Close(fd int) int
func Sync(fd int) int
func Truncate(fd int, size int64) int
func ChmodOpen(fd int, mode uint32) int
func ChownOpen(fd, uid, gid int) int
func ChdirOpen(fd int) int
func SetNonblocking(fd int, on bool) int
func Dup(fd int) int
func Lock(fd, how int) int

// Flags returns the O_ flags that fd was opened with.
func Flags(fd int) int

// Pipe returns the two ends of a pipe that has the given O_ flags, or an error in r.
func Pipe(flags int) (r, w int)

// StatOpen fills the syscall.Stat_t at stat.
//
//go:noescape
func StatOpen(fd int, stat unsafe.Pointer) int

// List returns a whole directory but for "." and "..". An entry is the top four bits of its file mode as one byte, which
// is zero if they are unknown, then its name, then a zero byte.
func List(fd int) (entries string, result int)

//go:noescape
func Open(dir int, path string, flags int, mode uint32) int

//go:noescape
func Stat(dir int, path string, follow bool, stat unsafe.Pointer) int

//go:noescape
func Access(path string, mode uint32) int

//go:noescape
func Mkdir(dir int, path string, mode uint32) int

//go:noescape
func Unlink(dir int, path string, isDir bool) int

//go:noescape
func Rename(oldDir int, oldPath string, newDir int, newPath string) int

//go:noescape
func Link(oldDir int, oldPath string, newDir int, newPath string) int

//go:noescape
func Symlink(target string, dir int, path string) int

//go:noescape
func Readlink(dir int, path string) (target string, result int)

//go:noescape
func Chmod(dir int, path string, mode uint32) int

//go:noescape
func Chown(dir int, path string, follow bool, uid, gid int) int

//go:noescape
func SetTimes(dir int, path string, accessSec, accessNsec, modifySec, modifyNsec int64) int

//go:noescape
func Chdir(path string) int

func Getwd() (path string, result int)
func Umask(mask int) int
func Hostname() string
func PageSize() int
func Pid() int
func ParentPid() int
func User(effective bool) int
func Group(effective bool) int
func Groups() (ids []int, result int)

// Environ returns the "key=value" strings that the process started with. They are not on the heap, and are read-only.
func Environ() []string

// AuxiliaryVector returns the tags and values that the kernel gave the process, in turns. It is read-only too.
func AuxiliaryVector() []uintptr

//go:noescape
func Usage(who int, usage unsafe.Pointer) int

// UnixNanos reads the wall clock.
func UnixNanos() int64
