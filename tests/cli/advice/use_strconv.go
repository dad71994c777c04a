// Advice: do without fmt
package main

import (
	"fmt"
	"io"
	"strconv"
)

func before(i int) int {
	n, _ := fmt.Fprintf(io.Discard, "id %d\n", 1000+i)
	return n
}

var line []byte

func after(i int) int {
	line = append(strconv.AppendInt(append(line[:0], "id "...), int64(1000+i), 10), '\n')
	n, _ := io.Discard.Write(line)
	return n
}
