package main

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

func main() {
	var usage syscall.Rusage
	fmt.Println(syscall.Getrusage(syscall.RUSAGE_SELF, &usage), usage.Maxrss > 100, usage.Utime.Usec < 1e6)
	fmt.Println(syscall.Getrusage(99, &usage))

	first, _ := os.CreateTemp("", "lock")
	defer os.Remove(first.Name())
	second, _ := os.Open(first.Name())
	lock := func(file *os.File, how int) error { return syscall.Flock(int(file.Fd()), how) }
	fmt.Println(lock(first, syscall.LOCK_SH), lock(second, syscall.LOCK_SH|syscall.LOCK_NB), lock(second, syscall.LOCK_UN))
	fmt.Println(lock(second, syscall.LOCK_EX|syscall.LOCK_NB), lock(second, 0))
	time.AfterFunc(time.Millisecond, func() { lock(first, syscall.LOCK_UN) })
	fmt.Println(lock(second, syscall.LOCK_EX), lock(first, syscall.LOCK_SH|syscall.LOCK_NB))
}
