// Package os offers files, directories, the environment and the process's own attributes.
//
// A descriptor is read from its File and handed to the system with no Go call in between, so no other goroutine can
// close it in the gap. A closed File holds -1, which the system refuses.
package os

import (
	"internal/host"
	"internal/rt"
	"io"
	"runtime"
	"syscall"
	"unsafe"
)

const (
	O_RDONLY int = syscall.O_RDONLY
	O_WRONLY int = syscall.O_WRONLY
	O_RDWR   int = syscall.O_RDWR
	O_APPEND int = syscall.O_APPEND
	O_CREATE int = syscall.O_CREAT
	O_EXCL   int = syscall.O_EXCL
	O_SYNC   int = syscall.O_SYNC
	O_TRUNC  int = syscall.O_TRUNC
)

const (
	SEEK_SET int = 0
	SEEK_CUR int = 1
	SEEK_END int = 2
)

const DevNull = "/dev/null"

// A File only points to its state, so that copies agree and the user may give it a finalizer of their own.
type File struct{ *file }

// Every program that prints resolves this type, so it names no other package.
type file struct {
	fd          int
	name        string
	path        string // where the entries of a directory are, if not under name
	root        *root  // what confines those entries, if anything
	appending   bool
	nonblocking bool // so deadlines work
	ownsFlags   bool // this package made it non-blocking, and Fd undoes that
	writing     bool // a write is waiting for room, and others must not cut in
	listed      bool // entries has been read
	entries     string
	deadlines   [2]int64  // for reads and for writes, on the monotonic clock; zero for none
	waiting     []uintptr // goroutines parked on fd
}

var Stdin = &File{&file{fd: 0, name: "/dev/stdin"}}
var Stdout = &File{&file{fd: 1, name: "/dev/stdout"}}
var Stderr = &File{&file{fd: 2, name: "/dev/stderr"}}

// adopt takes over a descriptor. The collector closes it if the program does not.
func adopt(fd int, name string, flags int) *File {
	f := &file{fd: fd, name: name, appending: flags&O_APPEND != 0, nonblocking: flags&syscall.O_NONBLOCK != 0}
	runtime.SetFinalizer(f, (*file).release)
	return &File{f}
}

func NewFile(fd uintptr, name string) *File {
	if int(fd) < 0 {
		return nil
	}
	return adopt(int(fd), name, max(0, host.Flags(int(fd))))
}

func Pipe() (r *File, w *File, err error) {
	const flags = syscall.O_NONBLOCK | syscall.O_CLOEXEC
	readEnd, writeEnd := host.Pipe(flags)
	if readEnd < 0 {
		return nil, nil, NewSyscallError("pipe2", errno(readEnd))
	}
	r, w = adopt(readEnd, "|0", flags), adopt(writeEnd, "|1", flags)
	r.ownsFlags, w.ownsFlags = true, true
	return r, w, nil
}

func (f *File) Name() string { return f.name }

func (f *File) Fd() uintptr {
	if f == nil {
		return ^uintptr(0)
	}
	if f.ownsFlags {
		host.SetNonblocking(f.fd, false)
		f.nonblocking, f.ownsFlags = false, false
	}
	return uintptr(f.fd)
}

func (f *File) Close() error {
	if f == nil || f.file == nil {
		return ErrInvalid
	}
	runtime.SetFinalizer(f.file, nil)
	return f.check("close", f.release())
}

func (f *file) release() int {
	fd := f.fd
	f.fd = -1
	f.interrupt()
	return host.Close(fd)
}

// check turns the result of a system call on the descriptor into an error.
func (f *file) check(op string, result int) error {
	switch {
	case result >= 0:
		return nil
	case f.fd < 0 && errno(result) == syscall.EBADF:
		return f.fail(op, ErrClosed)
	}
	return f.fail(op, errno(result))
}

func (f *file) fail(op string, err error) error { return &PathError{Op: op, Path: f.name, Err: err} }

// Most writes are taken whole, so the rest of writing is reached through a variable: a program that only prints
// never has it analysed or compiled. The bytes are passed in a way that does not make them escape.
var finishWrite func(f *file, data unsafe.Pointer, size, result int) (int, error) = (*file).finishWrite

func (f *File) Write(b []byte) (n int, err error) {
	var state *file
	if f != nil {
		if state = f.file; !state.writing && state.deadlines[writes] == 0 {
			if n = host.Write(state.fd, b); n == len(b) {
				return n, nil
			}
		}
	}
	return finishWrite(state, rt.NoEscape(unsafe.Pointer(unsafe.SliceData(b))), len(b), n)
}

func (f *File) WriteString(s string) (n int, err error) {
	return f.Write(unsafe.Slice(unsafe.StringData(s), len(s)))
}

// finishWrite goes on from the result of a first attempt, which is zero if there was none.
//
//go:nosplit
func (f *file) finishWrite(data unsafe.Pointer, size, result int) (done int, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	b := unsafe.Slice((*byte)(data), size)
	for f.writing {
		if err := f.awaitWriter(); err != nil {
			return 0, f.fail("write", err)
		}
	}
	f.writing = true
	for err == nil {
		if result >= 0 {
			if done += result; done == size {
				break
			}
			err = f.expired(writes)
		} else if errno(result) == syscall.EAGAIN {
			err = f.await(writes)
		} else {
			if err = errno(result); err == syscall.EPIPE && (f.fd == 1 || f.fd == 2) {
				rt.BrokenPipe()
			} else if f.fd < 0 {
				err = ErrClosed
			}
		}
		if err == nil {
			result = host.Write(f.fd, b[done:])
		}
	}
	f.writing = false
	f.interrupt()
	if err != nil {
		err = f.fail("write", err)
	}
	return done, err
}

func (f *File) Read(b []byte) (n int, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	for err = f.expired(reads); err == nil; err = f.await(reads) {
		switch n = host.Read(f.fd, b); {
		case n == 0 && len(b) > 0:
			return 0, io.EOF
		case n >= 0:
			return n, nil
		case errno(n) != syscall.EAGAIN:
			return 0, f.check("read", n)
		}
	}
	return 0, f.fail("read", err)
}

func (f *File) ReadAt(b []byte, off int64) (n int, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	if off < 0 {
		return 0, f.fail("readat", errNegativeOffset)
	}
	for n < len(b) {
		got := host.ReadAt(f.fd, b[n:], off+int64(n))
		if got == 0 {
			return n, io.EOF
		} else if got < 0 {
			return n, f.check("read", got)
		}
		n += got
	}
	return n, nil
}

func (f *File) WriteAt(b []byte, off int64) (n int, err error) {
	switch {
	case f == nil:
		return 0, ErrInvalid
	case f.appending:
		return 0, errWriteAtWhileAppending
	case off < 0:
		return 0, f.fail("writeat", errNegativeOffset)
	}
	for n < len(b) {
		put := host.WriteAt(f.fd, b[n:], off+int64(n))
		if put < 0 {
			return n, f.check("write", put)
		}
		n += put
	}
	return n, nil
}

// These hide ReadFrom and WriteTo from io.Copy, which would call them again.
type onlyWriter struct{ f *File }
type onlyReader struct{ f *File }

func (w onlyWriter) Write(b []byte) (int, error)       { return w.f.Write(b) }
func (w onlyWriter) WriteString(s string) (int, error) { return w.f.WriteString(s) }
func (r onlyReader) Read(b []byte) (int, error)        { return r.f.Read(b) }

func (f *File) ReadFrom(r io.Reader) (n int64, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	return io.Copy(onlyWriter{f}, r)
}

func (f *File) WriteTo(w io.Writer) (n int64, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	return io.Copy(w, onlyReader{f})
}

func (f *File) Seek(offset int64, whence int) (ret int64, err error) {
	if f == nil {
		return 0, ErrInvalid
	}
	f.listed, f.entries = false, ""
	if ret = host.Seek(f.fd, offset, whence); ret < 0 {
		return 0, f.check("seek", int(ret))
	}
	return ret, nil
}

func (f *File) Sync() error {
	if f == nil {
		return ErrInvalid
	}
	return f.check("sync", host.Sync(f.fd))
}

func (f *File) Truncate(size int64) error {
	if f == nil {
		return ErrInvalid
	}
	return f.check("truncate", host.Truncate(f.fd, size))
}

func (f *File) Chdir() error {
	if f == nil {
		return ErrInvalid
	}
	return f.check("chdir", host.ChdirOpen(f.fd))
}

func (f *File) Chmod(mode FileMode) error {
	if f == nil {
		return ErrInvalid
	}
	bits := systemMode(mode)
	return f.check("chmod", host.ChmodOpen(f.fd, bits))
}

func (f *File) Chown(uid, gid int) error {
	if f == nil {
		return ErrInvalid
	}
	return f.check("chown", host.ChownOpen(f.fd, uid, gid))
}
