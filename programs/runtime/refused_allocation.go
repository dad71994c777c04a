// An allocation that the host cannot provide is fatal.
package main

var sink []byte

func main() {
	defer func() { recover() }()
	size := 1 << 46
	sink = make([]byte, size)
}
