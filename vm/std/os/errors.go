package os

import (
	"errors"
	"io/fs"
	"syscall"
)

var ErrInvalid = fs.ErrInvalid
var ErrPermission = fs.ErrPermission
var ErrExist = fs.ErrExist
var ErrNotExist = fs.ErrNotExist
var ErrClosed = fs.ErrClosed
var ErrNoDeadline = errors.New("file type does not support deadline")
var ErrDeadlineExceeded error = &timeoutError{}
var ErrProcessDone = errors.New("os: process already finished")
var ErrNoHandle = errors.New("os: process handle unavailable")

var errNegativeOffset = errors.New("negative offset")
var errUseOfClosed = errors.New("use of closed file")
var errWriteAtWhileAppending = errors.New("os: invalid use of WriteAt on file opened with O_APPEND")

type timeoutError struct{}

func (*timeoutError) Error() string   { return "i/o timeout" }
func (*timeoutError) Timeout() bool   { return true }
func (*timeoutError) Temporary() bool { return true }

type PathError = fs.PathError

type LinkError struct {
	Op  string
	Old string
	New string
	Err error
}

func (e *LinkError) Error() string { return e.Op + " " + e.Old + " " + e.New + ": " + e.Err.Error() }
func (e *LinkError) Unwrap() error { return e.Err }

type SyscallError struct {
	Syscall string
	Err     error
}

func NewSyscallError(syscall string, err error) error {
	if err == nil {
		return nil
	}
	return &SyscallError{syscall, err}
}

func (e *SyscallError) Error() string { return e.Syscall + ": " + e.Err.Error() }
func (e *SyscallError) Unwrap() error { return e.Err }
func (e *SyscallError) Timeout() bool { return saysTimeout(e.Err) }

func saysTimeout(err error) bool {
	timed, ok := err.(interface{ Timeout() bool })
	return ok && timed.Timeout()
}

func IsExist(err error) bool      { return means(err, ErrExist) }
func IsNotExist(err error) bool   { return means(err, ErrNotExist) }
func IsPermission(err error) bool { return means(err, ErrPermission) }
func IsTimeout(err error) bool    { return saysTimeout(cause(err)) }

// cause removes one of this package's own wrappers. The Is functions are documented to look no deeper.
func cause(err error) error {
	switch wrapper := err.(type) {
	case *PathError:
		return wrapper.Err
	case *LinkError:
		return wrapper.Err
	case *SyscallError:
		return wrapper.Err
	}
	return err
}

func means(err, meaning error) bool {
	err = cause(err)
	if number, ok := err.(syscall.Errno); ok {
		return number.Is(meaning)
	}
	return err == meaning
}

// errno decodes a negative result of package host.
func errno(result int) syscall.Errno { return syscall.Errno(-result) }

// outcome decodes any result of package host.
func outcome(result int) error {
	if result >= 0 {
		return nil
	}
	return errno(result)
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &PathError{Op: op, Path: path, Err: err}
}

func linkError(op, oldName, newName string, err error) error {
	if err == nil {
		return nil
	}
	return &LinkError{op, oldName, newName, err}
}
