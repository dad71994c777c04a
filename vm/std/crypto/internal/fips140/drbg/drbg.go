// Package drbg supplies crypto/rand from the operating system. --seed has no effect on it.
package drbg

import (
	"io"
	"os"
	"sync"
)

// DefaultReader is embedded in the reader that calls Read.
type DefaultReader interface{ isDefault() }

var system = sync.OnceValue(func() *os.File {
	file, err := os.Open("/dev/urandom")
	if err != nil {
		panic("crypto/rand: " + err.Error())
	}
	return file
})

var testingReader io.Reader

// SetTestingReader has r stand in for the operating system, for testing/cryptotest. Nil undoes it.
func SetTestingReader(r io.Reader) { testingReader = r }

// Read fills b with random bytes. It panics rather than leave any predictable.
func Read(b []byte) {
	if testingReader != nil {
		// Through a copy, b does not escape to the interface call.
		fresh := make([]byte, len(b))
		testingReader.Read(fresh)
		copy(b, fresh)
		return
	}
	for len(b) > 0 {
		n, err := system().Read(b)
		if err != nil {
			panic("crypto/rand: " + err.Error())
		}
		b = b[n:]
	}
}

func ReadWithReader(r io.Reader, b []byte) error {
	_, err := io.ReadFull(r, b)
	return err
}
