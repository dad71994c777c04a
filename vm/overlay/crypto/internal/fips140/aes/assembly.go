package aes

import "unsafe"

//go:noescape
func encryptBlockAsm(rounds int, key *uint32, dst, src *byte)

//go:noescape
func decryptBlockAsm(rounds int, key *uint32, dst, src *byte)

//go:noescape
func ctrBlocks1Asm(rounds int, key *[60]uint32, dst, src *[BlockSize]byte, low, high uint64)

//go:noescape
func ctrBlocks2Asm(rounds int, key *[60]uint32, dst, src *[2 * BlockSize]byte, low, high uint64)

//go:noescape
func ctrBlocks4Asm(rounds int, key *[60]uint32, dst, src *[4 * BlockSize]byte, low, high uint64)

//go:noescape
func ctrBlocks8Asm(rounds int, key *[60]uint32, dst, src *[8 * BlockSize]byte, low, high uint64)

//go:noescape
func storeKey(key []byte, schedule *uint32)

// The natives expand the key for themselves. It has one word for each round after the sixth.
func expandKeyAsm(rounds int, key *byte, enc, dec *uint32) {
	whole := unsafe.Slice(key, 4*(rounds-6))
	storeKey(whole, enc)
	storeKey(whole, dec)
}
