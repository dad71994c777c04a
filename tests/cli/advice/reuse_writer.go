// Advice: Make it once and reuse it
package main

import (
	"bufio"
	"io"
)

func send(w *bufio.Writer, i int) int {
	w.WriteByte(byte(i))
	defer w.Flush()
	return w.Buffered()
}

var shared = bufio.NewWriter(io.Discard)

func before(i int) int { return send(bufio.NewWriter(io.Discard), i) }

func after(i int) int { return send(shared, i) }
