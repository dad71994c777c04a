// Deadlines, closing, and calls that block one goroutine and no other.
package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func soon(f func()) { time.AfterFunc(20*time.Millisecond, f) }

func deadlines() {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	client := must(net.Dial("tcp", listener.Addr().String()))
	server := must(listener.Accept())
	defer server.Close()
	read := func() error { _, err := client.Read(make([]byte, 1)); return err }

	client.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
	fmt.Println("expires:", os.IsTimeout(read()))
	client.SetReadDeadline(time.Now().Add(time.Hour))
	soon(func() { client.SetReadDeadline(time.Now()) })
	fmt.Println("shortened while waiting:", os.IsTimeout(read()))
	server.Write([]byte("x"))
	fmt.Println("still expired with data there:", os.IsTimeout(read()))
	client.SetReadDeadline(time.Time{})
	fmt.Println("lifted:", read())

	client.SetWriteDeadline(time.Now().Add(50 * time.Millisecond))
	n, err := client.Write(make([]byte, 64<<20))
	fmt.Println("partial write:", n > 0, os.IsTimeout(err))

	soon(func() { client.Close() })
	fmt.Println("closed while reading:", errors.Is(read(), net.ErrClosed))
	soon(func() { listener.Close() })
	_, err = listener.Accept()
	fmt.Println("closed while accepting:", errors.Is(err, net.ErrClosed))
	_, err = net.Dial("tcp", listener.Addr().String())
	fmt.Println("refused:", errors.Is(err, syscall.ECONNREFUSED))
}

func blockingCalls(folder string) {
	var ends [2]int
	syscall.Pipe(ends[:])
	soon(func() { syscall.Write(ends[1], []byte("ab")) })
	fmt.Println(syscall.Read(ends[0], make([]byte, 8)))

	copied := make(chan int64)
	soon(func() { copied <- must(io.Copy(io.Discard, os.NewFile(uintptr(ends[0]), "pipe"))) })
	fmt.Println(syscall.Write(ends[1], make([]byte, 1<<20)))
	syscall.Close(ends[1])
	fmt.Println(<-copied)

	fifo := filepath.Join(folder, "fifo")
	syscall.Mkfifo(fifo, 0o600)
	soon(func() { os.WriteFile(fifo, []byte("through a FIFO"), 0) })
	fmt.Println(string(must(os.ReadFile(fifo))))

	first, second := must(os.Create(folder+"/lock")), must(os.Create(folder+"/lock"))
	syscall.Flock(int(first.Fd()), syscall.LOCK_EX)
	soon(func() { first.Close() })
	fmt.Println("lock:", syscall.Flock(int(second.Fd()), syscall.LOCK_EX))
	fmt.Println("deadline on a file:", errors.Is(second.SetDeadline(time.Now()), os.ErrNoDeadline))
}

//go:noinline
func watched(freed chan bool) *[64]byte {
	buffer := new([64]byte)
	runtime.AddCleanup(buffer, func(int) { freed <- true }, 0)
	return buffer
}

//go:noinline
func length() uintptr { return 64 }

func uintptrArguments() {
	var ends [2]int
	syscall.Pipe(ends[:])
	freed, wasFreed := make(chan bool, 1), make(chan bool, 1)
	soon(func() {
		runtime.GC()
		time.Sleep(20 * time.Millisecond)
		wasFreed <- len(freed) > 0
		syscall.Write(ends[1], []byte("x"))
	})
	syscall.Syscall(syscall.SYS_READ, uintptr(ends[0]), uintptr(unsafe.Pointer(watched(freed))), length())
	fmt.Println("buffer freed during the call:", <-wasFreed)
}

func environment() {
	os.Setenv("PATH", fmt.Sprint("changed ", 1))
	runtime.GC()
	for range 1000 {
		_ = fmt.Sprint("overwritten ", 2)
	}
	fmt.Println(os.Getenv("PATH"))
}

func main() {
	folder := must(os.MkdirTemp("", ""))
	defer os.RemoveAll(folder)
	deadlines()
	blockingCalls(folder)
	uintptrArguments()
	environment()
}
