package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

func main() {
	a, b := net.Pipe()
	fmt.Println(a.LocalAddr(), b.RemoteAddr().Network())

	// Writes are never interleaved, however small the reads.
	done := make(chan bool)
	for _, text := range []string{"aaaa ", "bbbb ", "cccc "} {
		go func() { a.Write([]byte(text)); done <- true }()
	}
	got := make([]byte, 15)
	for i := range got {
		b.Read(got[i : i+1])
	}
	fmt.Println(slices.Sorted(strings.FieldsSeq(string(got))), <-done, <-done, <-done)

	go a.Write(nil)
	fmt.Println(b.Read(got))

	b.SetReadDeadline(time.Now().Add(time.Millisecond))
	_, err := b.Read(got)
	var failure net.Error
	fmt.Println(err, errors.Is(err, os.ErrDeadlineExceeded), errors.As(err, &failure) && failure.Timeout())
	b.SetDeadline(time.Time{})

	go func() { b.Read(got[:2]); a.SetWriteDeadline(time.Now()) }()
	fmt.Println(a.Write([]byte("half")))
	a.SetWriteDeadline(time.Time{})

	go func() { a.Write([]byte("last")); a.Close() }()
	rest, err := io.ReadAll(b)
	fmt.Println(string(rest), err)
	fmt.Println(b.Write(got))
	fmt.Println(a.Read(got))
	fmt.Println(a.SetDeadline(time.Now()), b.SetDeadline(time.Now()), a.Close())

	here, there := &net.TCPAddr{IP: net.IPv4(10, 0, 0, 1), Port: 1}, &net.TCPAddr{Port: 2}
	for _, err := range []net.Error{
		&net.OpError{Op: "read", Net: "tcp", Source: here, Addr: there, Err: os.NewSyscallError("read", syscall.EAGAIN)},
		&net.OpError{Op: "accept", Addr: there, Err: syscall.ECONNRESET},
		&net.OpError{Op: "dial", Source: here, Err: io.EOF},
		&net.DNSError{Err: "no such host", Name: "a"},
		&net.DNSError{Err: "slow", Name: "a", Server: "b", IsTimeout: true},
	} {
		fmt.Println(err, err.Timeout(), err.Temporary())
	}
}
