package syscall

import (
	"internal/host"
	"unsafe"
)

const (
	RUSAGE_CHILDREN = -1
	RUSAGE_SELF     = 0
	RUSAGE_THREAD   = 1
)

type Timeval struct {
	Sec  int64
	Usec int64
}

func (tv *Timeval) Unix() (sec int64, nsec int64) { return tv.Sec, tv.Usec * 1e3 }
func (tv *Timeval) Nano() int64                   { return tv.Sec*1e9 + tv.Usec*1e3 }

func TimevalToNsec(tv Timeval) int64   { return tv.Nano() }
func TimespecToNsec(ts Timespec) int64 { return ts.Nano() }

type Rusage struct {
	Utime, Stime                            Timeval
	Maxrss, Ixrss, Idrss, Isrss             int64
	Minflt, Majflt, Nswap, Inblock, Oublock int64
	Msgsnd, Msgrcv, Nsignals, Nvcsw, Nivcsw int64
}

// Getrusage measures the whole of goesc, with its compiler.
func Getrusage(who int, rusage *Rusage) (err error) {
	return failure(host.Usage(who, unsafe.Pointer(rusage)))
}

const (
	LOCK_SH = 1
	LOCK_EX = 2
	LOCK_NB = 4
	LOCK_UN = 8
)

func Flock(fd int, how int) (err error) { return failure(host.Lock(fd, how)) }
