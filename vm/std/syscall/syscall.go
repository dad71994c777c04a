// Package syscall offers Linux's error numbers and signal names, the environment, and the common calls on files.
package syscall

import (
	"internal/host"
	"internal/rt"
	"unsafe"
)

var Stdin = 0
var Stdout = 1
var Stderr = 2

const (
	O_RDONLY    = 0
	O_WRONLY    = 1
	O_RDWR      = 2
	O_ACCMODE   = 3
	O_CREAT     = 0x40
	O_EXCL      = 0x80
	O_NOCTTY    = 0x100
	O_TRUNC     = 0x200
	O_APPEND    = 0x400
	O_NONBLOCK  = 0x800
	O_DSYNC     = 0x1000
	O_DIRECTORY = 0x10000
	O_NOFOLLOW  = 0x20000
	O_CLOEXEC   = 0x80000
	O_SYNC      = 0x101000
)

const (
	S_IFMT   = 0o170000
	S_IFSOCK = 0o140000
	S_IFLNK  = 0o120000
	S_IFREG  = 0o100000
	S_IFBLK  = 0o060000
	S_IFDIR  = 0o040000
	S_IFCHR  = 0o020000
	S_IFIFO  = 0o010000
	S_ISUID  = 0o4000
	S_ISGID  = 0o2000
	S_ISVTX  = 0o1000
	S_IRWXU  = 0o700
	S_IRUSR  = 0o400
	S_IWUSR  = 0o200
	S_IXUSR  = 0o100
	S_IRWXG  = 0o070
	S_IRGRP  = 0o040
	S_IWGRP  = 0o020
	S_IXGRP  = 0o010
	S_IRWXO  = 0o007
	S_IROTH  = 0o004
	S_IWOTH  = 0o002
	S_IXOTH  = 0o001
)

type Timespec struct {
	Sec  int64
	Nsec int64
}

func (ts *Timespec) Unix() (sec int64, nsec int64) { return ts.Sec, ts.Nsec }
func (ts *Timespec) Nano() int64                   { return ts.Sec*1e9 + ts.Nsec }

type Stat_t struct {
	Dev       uint64
	Ino       uint64
	Nlink     uint64
	Mode      uint32
	Uid       uint32
	Gid       uint32
	X__pad0   int32
	Rdev      uint64
	Size      int64
	Blksize   int64
	Blocks    int64
	Atim      Timespec
	Mtim      Timespec
	Ctim      Timespec
	X__unused [3]int64
}

type RawConn interface {
	Control(f func(fd uintptr)) error
	Read(f func(fd uintptr) (done bool)) error
	Write(f func(fd uintptr) (done bool)) error
}

type Conn interface {
	SyscallConn() (RawConn, error)
}

// failure and counted decode a result of package host.
func failure(result int) error {
	if result >= 0 {
		return nil
	}
	return Errno(-result)
}

func counted(result int) (int, error) { return max(-1, result), failure(result) }

const cwd = host.WorkingDir

func Open(path string, mode int, perm uint32) (fd int, err error) {
	return counted(host.Open(cwd, path, mode, perm))
}

// mustWait reports whether a transfer found a blocking descriptor not ready. Only the goroutine waits, not the thread.
func mustWait(fd, result int) bool {
	return result == -int(EAGAIN) && host.Flags(fd)&O_NONBLOCK == 0
}

func Read(fd int, p []byte) (n int, err error) {
	for n = host.Read(fd, p); mustWait(fd, n); n = host.Read(fd, p) {
		if n = rt.ParkForIO(fd, false, 0); n < 0 {
			break
		}
	}
	return counted(n)
}

func Write(fd int, p []byte) (n int, err error) {
	for {
		result := host.Write(fd, p[n:])
		if mustWait(fd, result) {
			result = rt.ParkForIO(fd, true, 0)
		}
		if result < 0 && n == 0 {
			return counted(result)
		} else if n += max(0, result); result < 0 || n == len(p) {
			return n, nil
		}
	}
}

func Pread(fd int, p []byte, offset int64) (n int, err error) {
	return counted(host.ReadAt(fd, p, offset))
}

func Pwrite(fd int, p []byte, offset int64) (n int, err error) {
	return counted(host.WriteAt(fd, p, offset))
}

func Seek(fd int, offset int64, whence int) (off int64, err error) {
	n, err := counted(int(host.Seek(fd, offset, whence)))
	return int64(n), err
}

func Pipe(p []int) error { return Pipe2(p, 0) }

func Pipe2(p []int, flags int) error {
	if len(p) != 2 {
		return EINVAL
	}
	r, w := host.Pipe(flags)
	if r >= 0 {
		p[0], p[1] = r, w
	}
	return failure(r)
}

func Dup(oldfd int) (fd int, err error)           { return counted(host.Dup(oldfd)) }
func Close(fd int) (err error)                    { return failure(host.Close(fd)) }
func Fsync(fd int) (err error)                    { return failure(host.Sync(fd)) }
func Ftruncate(fd int, length int64) (err error)  { return failure(host.Truncate(fd, length)) }
func Fchmod(fd int, mode uint32) (err error)      { return failure(host.ChmodOpen(fd, mode)) }
func Fchown(fd int, uid int, gid int) (err error) { return failure(host.ChownOpen(fd, uid, gid)) }
func Fchdir(fd int) (err error)                   { return failure(host.ChdirOpen(fd)) }
func Fstat(fd int, stat *Stat_t) (err error)      { return failure(host.StatOpen(fd, address(stat))) }
func Stat(path string, stat *Stat_t) (err error) {
	return failure(host.Stat(cwd, path, true, address(stat)))
}
func Lstat(path string, stat *Stat_t) (err error) {
	return failure(host.Stat(cwd, path, false, address(stat)))
}
func Access(path string, mode uint32) (err error) { return failure(host.Access(path, mode)) }
func Chdir(path string) (err error)               { return failure(host.Chdir(path)) }
func Chmod(path string, mode uint32) (err error)  { return failure(host.Chmod(cwd, path, mode)) }
func Mkdir(path string, mode uint32) (err error)  { return failure(host.Mkdir(cwd, path, mode)) }
func Rmdir(path string) error                     { return failure(host.Unlink(cwd, path, true)) }
func Unlink(path string) error                    { return failure(host.Unlink(cwd, path, false)) }
func Rename(oldpath, newpath string) (err error) {
	return failure(host.Rename(cwd, oldpath, cwd, newpath))
}
func Link(oldpath, newpath string) (err error) { return failure(host.Link(cwd, oldpath, cwd, newpath)) }
func Symlink(oldpath, newpath string) (err error) {
	return failure(host.Symlink(oldpath, cwd, newpath))
}
func Umask(mask int) (oldmask int) { return host.Umask(mask) }

func SetNonblock(fd int, nonblocking bool) (err error) {
	return failure(host.SetNonblocking(fd, nonblocking))
}

// address panics on nil, which a native must not be given.
func address(stat *Stat_t) unsafe.Pointer { return unsafe.Pointer(&stat.Dev) }

func Getwd() (wd string, err error) {
	wd, result := host.Getwd()
	return wd, failure(result)
}

func Exit(code int)       { rt.Exit(code) }
func Getpagesize() int    { return host.PageSize() }
func Getpid() (pid int)   { return host.Pid() }
func Getppid() (ppid int) { return host.ParentPid() }
func Getuid() (uid int)   { return host.User(false) }
func Geteuid() (euid int) { return host.User(true) }
func Getgid() (gid int)   { return host.Group(false) }
func Getegid() (egid int) { return host.Group(true) }

func Getgroups() (gids []int, err error) {
	gids, result := host.Groups()
	return gids, failure(result)
}

//goesc:unsupported goesc makes no raw system calls
func Syscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno)

//goesc:unsupported goesc makes no raw system calls
func Syscall6(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno)

//goesc:unsupported goesc makes no raw system calls
func RawSyscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno)

//goesc:unsupported goesc does not start or control other processes
func Exec(argv0 string, argv []string, envv []string) (err error)

//goesc:unsupported goesc does not send or receive signals
func Kill(pid int, sig Signal) (err error)

//goesc:unsupported goesc does not map memory for programs
func Mmap(fd int, offset int64, length int, prot int, flags int) (data []byte, err error)
