// Advice: Make it once and reuse it
package main

import "io"

var out io.Writer = io.Discard

func before(i int) int {
	var header [16]byte
	header[0] = byte(i)
	n, _ := out.Write(header[:])
	return n
}

type encoder struct{ header [16]byte }

var shared encoder

func after(i int) int {
	shared.header[0] = byte(i)
	n, _ := out.Write(shared.header[:])
	return n
}
