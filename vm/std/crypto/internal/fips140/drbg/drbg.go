// Package drbg supplies crypto/rand from the operating system. --seed has no effect on it.
package drbg

import (
	"io"
	"os"
	"sync"
)

// DefaultReader is embedded in the reader that calls Read.
type DefaultReader interface{ isDefault() }

var (
	opening sync.Once
	source  io.Reader
)

// Read fills b with random bytes. It panics rather than leave any predictable.
func Read(b []byte) {
	opening.Do(func() {
		file, err := os.Open("/dev/urandom")
		if err != nil {
			panic("crypto/rand: " + err.Error())
		}
		source = file
	})
	// Through a copy, b does not escape to the interface call.
	fresh := make([]byte, len(b))
	if _, err := io.ReadFull(source, fresh); err != nil {
		panic("crypto/rand: " + err.Error())
	}
	copy(b, fresh)
	clear(fresh)
}

func ReadWithReader(r io.Reader, b []byte) error {
	_, err := io.ReadFull(r, b)
	return err
}
