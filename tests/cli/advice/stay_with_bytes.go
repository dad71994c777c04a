// Advice: Stay with []byte
package main

var prefix = "a prefix that is longer than a buffer in the frame: "

func before(i int) int {
	line := prefix + prefix[:i%5+1]
	return int(line[len(line)-1])
}

var line []byte

func after(i int) int {
	line = append(append(line[:0], prefix...), prefix[:i%5+1]...)
	return int(line[len(line)-1])
}
