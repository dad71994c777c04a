package main

import (
	"crypto/rand"
	"strings"
)

func main() {
	rand.Reader = strings.NewReader("")
	rand.Read(make([]byte, 1))
}
