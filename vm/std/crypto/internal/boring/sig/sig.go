// Package sig marks a Go binary with the cryptography that it links. goesc makes no binary to mark.
package sig

func StandardCrypto() {}
