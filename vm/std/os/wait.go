package os

import (
	"internal/rt"
	"syscall"
	"time"
)

// The directions of a transfer, which index file.deadlines.
const (
	reads  = 0
	writes = 1
)

// expired says why a transfer must not go ahead, if it must not.
func (f *file) expired(direction int) error {
	if f.fd < 0 {
		return ErrClosed
	}
	if deadline := f.deadlines[direction]; deadline != 0 && rt.Nanotime() >= deadline {
		return ErrDeadlineExceeded
	}
	return nil
}

// await lets other goroutines run until a transfer is worth trying again.
func (f *file) await(direction int) error {
	if result := f.park(direction, true); result < 0 {
		return errno(result)
	}
	return f.expired(direction)
}

// awaitWriter lets other goroutines run until the write that is under way may have ended.
//
//go:nosplit
func (f *file) awaitWriter() error {
	f.park(writes, false)
	return f.expired(writes)
}

// park waits for interrupt or for the deadline, and with forIO also for the descriptor.
//
//go:nosplit
func (f *file) park(direction int, forIO bool) (result int) {
	if f.fd < 0 {
		return 0
	}
	self, deadline := uintptr(rt.Current()), f.deadlines[direction]
	f.waiting = append(f.waiting, self)
	if forIO {
		result = rt.ParkForIO(f.fd, direction == writes, deadline)
	} else if deadline != 0 {
		rt.ParkUntil(deadline, "semacquire")
	} else {
		rt.Park("semacquire")
	}
	for i, g := range f.waiting {
		if g == self {
			f.waiting = append(f.waiting[:i], f.waiting[i+1:]...)
			break
		}
	}
	return result
}

// interrupt makes the parked goroutines look at the descriptor and the deadlines again.
//
//go:nosplit
func (f *file) interrupt() {
	for _, g := range f.waiting {
		rt.Ready(rt.G(g))
	}
}

func (f *File) SetDeadline(t time.Time) error      { return f.setDeadlines(reads, writes, t) }
func (f *File) SetReadDeadline(t time.Time) error  { return f.setDeadlines(reads, reads, t) }
func (f *File) SetWriteDeadline(t time.Time) error { return f.setDeadlines(writes, writes, t) }

func (f *File) setDeadlines(first, last int, t time.Time) error {
	info, err := f.Stat()
	switch {
	case f == nil:
		return err
	case err != nil:
		return errUseOfClosed
	case !f.nonblocking || info.Mode().IsRegular() || info.IsDir():
		return ErrNoDeadline
	}
	var deadline int64
	if !t.IsZero() {
		const far = 1 << 62
		deadline = rt.Nanotime() + int64(max(0, min(time.Until(t), far)))
	}
	f.deadlines[first], f.deadlines[last] = deadline, deadline
	f.interrupt()
	return nil
}

type rawConn struct{ *file }

func (f *File) SyscallConn() (syscall.RawConn, error) {
	if f == nil {
		return nil, ErrInvalid
	}
	return &rawConn{f.file}, nil
}

func (c *rawConn) Control(use func(fd uintptr)) error {
	if c.fd < 0 {
		return errUseOfClosed
	}
	use(uintptr(c.fd))
	return nil
}

func (c *rawConn) Read(try func(fd uintptr) bool) error  { return c.retry(reads, try) }
func (c *rawConn) Write(try func(fd uintptr) bool) error { return c.retry(writes, try) }

func (c *rawConn) retry(direction int, try func(fd uintptr) bool) error {
	err := c.expired(direction)
	for err == nil && !try(uintptr(c.fd)) {
		err = c.await(direction)
	}
	return err
}
