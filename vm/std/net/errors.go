package net

import (
	"errors"
	"os"
	"syscall"
)

type Error interface {
	error
	Timeout() bool
	Temporary() bool
}

var ErrClosed = errors.New("use of closed network connection")

// A ParseError says that Text is not an address of the kind that Type names.
type ParseError struct{ Type, Text string }

func (e *ParseError) Error() string   { return "invalid " + e.Type + ": " + e.Text }
func (e *ParseError) Timeout() bool   { return false }
func (e *ParseError) Temporary() bool { return false }

type AddrError struct{ Err, Addr string }

func (e *AddrError) Timeout() bool   { return false }
func (e *AddrError) Temporary() bool { return false }

func (e *AddrError) Error() string {
	switch {
	case e == nil:
		return "<nil>"
	case e.Addr == "":
		return e.Err
	}
	return "address " + e.Addr + ": " + e.Err
}

// An OpError says which operation failed, and between which addresses.
type OpError struct {
	Op, Net      string
	Source, Addr Addr
	Err          error
}

func (e *OpError) Unwrap() error { return e.Err }

func (e *OpError) Error() string {
	if e == nil {
		return "<nil>"
	}
	text, beforeAddr := e.Op, " "
	if e.Net != "" {
		text += " " + e.Net
	}
	if e.Source != nil {
		text, beforeAddr = text+" "+e.Source.String(), "->"
	}
	if e.Addr != nil {
		text += beforeAddr + e.Addr.String()
	}
	return text + ": " + e.Err.Error()
}

func (e *OpError) cause() error {
	if call, ok := e.Err.(*os.SyscallError); ok {
		return call.Err
	}
	return e.Err
}

func (e *OpError) Timeout() bool {
	cause, ok := e.cause().(interface{ Timeout() bool })
	return ok && cause.Timeout()
}

// Temporary also holds for a connection that was lost before it was accepted.
func (e *OpError) Temporary() bool {
	cause, ok := e.cause().(interface{ Temporary() bool })
	return ok && cause.Temporary() || e.Op == "accept" && (e.Err == syscall.ECONNRESET || e.Err == syscall.ECONNABORTED)
}

type DNSError struct {
	UnwrapErr                          error
	Err, Name, Server                  string
	IsTimeout, IsTemporary, IsNotFound bool
}

func (e *DNSError) Unwrap() error   { return e.UnwrapErr }
func (e *DNSError) Timeout() bool   { return e.IsTimeout }
func (e *DNSError) Temporary() bool { return e.IsTimeout || e.IsTemporary }

func (e *DNSError) Error() string {
	switch {
	case e == nil:
		return "<nil>"
	case e.Server == "":
		return "lookup " + e.Name + ": " + e.Err
	}
	return "lookup " + e.Name + " on " + e.Server + ": " + e.Err
}
