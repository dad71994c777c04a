// Package fips140hash lets FIPS mode recognise a hash inside its public wrapper. With the mode off, the wrapper serves.
package fips140hash

import "hash"

func Unwrap(h hash.Hash) hash.Hash { return h }

func UnwrapNew[H hash.Hash](newHash func() H) func() hash.Hash {
	return func() hash.Hash { return newHash() }
}
