// A goroutine that waits on a descriptor holds up no other.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

func main() {
	// Each write is larger than the pipe holds, and still arrives in one piece.
	r, w, _ := os.Pipe()
	var writers sync.WaitGroup
	for _, letter := range "ab" {
		writers.Go(func() { w.Write(bytes.Repeat([]byte{byte(letter)}, 300_000)) })
	}
	go func() {
		writers.Wait()
		w.Close()
	}()
	all, err := io.ReadAll(r)
	fmt.Println(len(all), err, bytes.Count(all[:300_000], all[:1]))

	r, w, _ = os.Pipe()
	buf := make([]byte, 8)
	r.SetReadDeadline(time.Now().Add(time.Millisecond))
	_, err = r.Read(buf)
	fmt.Println(err, os.IsTimeout(err), errors.Is(err, os.ErrDeadlineExceeded))

	r.SetReadDeadline(time.Time{})
	time.AfterFunc(time.Millisecond, func() { w.WriteString("late") })
	fmt.Println(r.Read(buf))

	time.AfterFunc(time.Millisecond, func() { r.Close() })
	fmt.Println(r.Read(buf))
	fmt.Println(w.Write(buf))

	// Printing follows the variable.
	r, w, _ = os.Pipe()
	stdout := os.Stdout
	os.Stdout = w
	fmt.Print("captured")
	os.Stdout = stdout
	w.Close()
	io.Copy(os.Stdout, r)
	fmt.Println()
}
