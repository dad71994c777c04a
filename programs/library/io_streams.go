// The adapters of package io, at their edges.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// stingy takes at most two bytes, and says nothing of the rest.
type stingy struct{}

func (stingy) Write(p []byte) (int, error) { return min(len(p), 2), nil }

// plain hides WriteTo.
func plain(s string) io.Reader { return struct{ io.Reader }{strings.NewReader(s)} }

func show(r io.Reader) {
	data, err := io.ReadAll(r)
	fmt.Printf("%q %v\n", data, err)
}

func main() {
	buf := make([]byte, 4)
	fmt.Println(io.ReadFull(plain("ab"), buf))
	fmt.Println(io.ReadFull(plain(""), buf))
	fmt.Println(io.ReadAtLeast(plain("abcdef"), buf, 5))
	fmt.Println(io.Copy(stingy{}, plain("abc")))
	fmt.Println(io.CopyN(io.Discard, plain("abc"), 5))
	fmt.Println(io.Copy(io.Discard, plain(strings.Repeat("x", 20000))))

	var first, second bytes.Buffer
	joined := io.MultiReader(plain("ab"), plain(""), io.MultiReader(plain("cd"), plain("ef")))
	show(io.TeeReader(io.LimitReader(joined, 5), io.MultiWriter(&first, &second)))
	fmt.Println(first.String(), second.String())
	fmt.Println(io.WriteString(io.MultiWriter(&first, stingy{}), "abc"))

	section := io.NewSectionReader(strings.NewReader("0123456789"), 2, 5)
	fmt.Println(section.Seek(-2, io.SeekEnd))
	show(section)
	fmt.Println(section.Seek(-9, io.SeekCurrent))
	fmt.Println(section.ReadAt(buf, 3))

	r, w := io.Pipe()
	go func() {
		w.Write([]byte("through a "))
		w.Write(nil)
		w.Write([]byte("pipe"))
		w.CloseWithError(errors.New("done"))
	}()
	show(r)

	r, w = io.Pipe()
	go func() {
		r.Read(buf[:3])
		r.Close()
	}()
	fmt.Println(w.Write([]byte("abcdef")))
	fmt.Println(r.Read(buf))
}
