// What is assembly in Go, at every length round its block sizes, in place and not. Each line is a digest of many results.
package main

import (
	"bytes"
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hpke"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"fmt"
	"hash"
	"hash/crc32"
	"hash/fnv"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
)

var (
	random  = rand.NewChaCha8([32]byte{1})
	digest  = fnv.New64a()
	lengths = []int{0, 1, 15, 16, 17, 63, 64, 65, 127, 128, 129, 255, 1024, 1041, 4099}
)

func some(n int) []byte {
	b := make([]byte, n)
	random.Read(b)
	return b
}

func note(values ...any) { fmt.Fprintf(digest, "%x", values) }

func report(name string) {
	fmt.Printf("%s %x\n", name, digest.Sum64())
	digest.Reset()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func hashes() {
	castagnoli := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, h := range []hash.Hash{md5.New(), sha1.New(), sha256.New(), sha512.New(), sha3.New256(), crc32.NewIEEE(), castagnoli} {
		for _, n := range lengths {
			h.Write(some(n + 1)[1:])
			note(h.Sum(nil))
		}
		report(fmt.Sprintf("%T", h))
	}
}

func ciphers(keySize int) {
	block := must(aes.NewCipher(some(keySize)))
	for _, n := range lengths {
		text, whole := some(n), some(n&^15)
		// The counter carries into its upper half, and then wraps round.
		cipher.NewCTR(block, append(bytes.Repeat([]byte{0xff}, 15), 0xfd)).XORKeyStream(text, text)
		cipher.NewCBCEncrypter(block, some(16)).CryptBlocks(whole, whole)
		note(text, whole)
		cipher.NewCBCDecrypter(block, some(16)).CryptBlocks(whole, whole)
		note(whole, subtle.XORBytes(text, text, some(n)), text)
		for _, nonceSize := range []int{12, 5, 33} {
			gcm, nonce, data := must(cipher.NewGCMWithNonceSize(block, nonceSize)), some(nonceSize), some(n%37)
			sealed := gcm.Seal(nil, nonce, text, data)
			note(sealed)
			spoilt := slices.Clone(sealed)
			spoilt[n/2] ^= 1
			_, err := gcm.Open(nil, nonce, spoilt, data)
			if err == nil || !bytes.Equal(must(gcm.Open(sealed[:0], nonce, sealed, data)), text) {
				panic("GCM")
			}
		}
	}
	report(fmt.Sprint("AES-", 8*keySize))
}

const sealedByGo = "\x3f\x37\x1a\xca\x62\x78\x71\x65\x40\x4a\x03\x90\x70\xae\xf4\x2f\xc8\x44\xbe\x2f\x12\x72\xfb\x69\x38\xd0\x7a" +
	"\x4e\xfe\xcd\x96\x5b\xa8\x5f\x97\x42\x2f\x6f\x7c\xfd\xa1\xf9\xcb\x96\x4a\xb0\xf7\x85\x65\x17\xc5\x90\xa8\x4d"

// This holds ChaCha20-Poly1305 to Go's in one direction, and to itself in the other.
func chaCha() {
	key := must(hpke.DHKEM(ecdh.X25519()).NewPrivateKey(bytes.Repeat([]byte{7}, 32)))
	kdf, aead := hpke.HKDFSHA256(), hpke.ChaCha20Poly1305()
	fmt.Printf("%s\n", must(hpke.Open(key, kdf, aead, nil, []byte(sealedByGo))))
	for _, n := range lengths[:8] {
		text := some(n)
		sealed := must(hpke.Seal(key.PublicKey(), kdf, aead, nil, text))
		note(must(hpke.Open(key, kdf, aead, nil, sealed)))
		sealed[len(sealed)-1] ^= 1
		_, err := hpke.Open(key, kdf, aead, nil, sealed)
		note(err)
	}
	report("ChaCha20-Poly1305")
}

func curves() {
	for range 4 {
		for _, curve := range []ecdh.Curve{ecdh.P256(), ecdh.X25519()} {
			ours, theirs := must(curve.NewPrivateKey(some(32))), must(curve.NewPrivateKey(some(32)))
			note(must(ours.ECDH(theirs.PublicKey())))
		}
		message := some(32)
		signer, edwards := must(ecdsa.ParseRawPrivateKey(elliptic.P256(), some(32))), ed25519.NewKeyFromSeed(some(32))
		signature := must(signer.Sign(nil, message, crypto.SHA256))
		note(signature, ed25519.Sign(edwards, message))
		if !ecdsa.VerifyASN1(&signer.PublicKey, message, signature) {
			panic("ECDSA")
		}
	}
	p256 := elliptic.P256()
	x, y := p256.ScalarBaseMult(some(32))
	note(p256.Add(x, y, x, y))
	note(p256.Add(x, y, x, new(big.Int).Sub(p256.Params().P, y)))
	note(p256.ScalarBaseMult(nil))
	report("curves")
}

func bigNumbers() {
	for _, n := range lengths[:13] {
		full := new(big.Int).SetBytes(bytes.Repeat([]byte{0xff}, n))
		for _, x := range []*big.Int{new(big.Int).SetBytes(some(n)), full} {
			y, z := new(big.Int).SetBytes(append(some(n/2), 1)), new(big.Int)
			note(z.Add(x, y))
			note(z.Sub(z, full))
			note(z.Mul(z, y))
			note(z.Lsh(z, uint(n)))
			note(z.Rsh(z, uint(3*n)))
			note(z.QuoRem(x, y, new(big.Int)))
			note(z.Exp(x, big.NewInt(65537), y).String())
		}
	}
	report("big")
}

func instructions() {
	words := []uint64{0, 1, 1 << 63, math.MaxUint64, random.Uint64(), random.Uint64()}
	for _, x := range words {
		for _, y := range words {
			for carry := range uint64(2) {
				note(bits.Add64(x, y, carry))
				note(bits.Sub64(x, y, carry))
			}
			func() {
				defer func() { note(recover()) }()
				note(bits.Div64(x, words[4], y))
			}()
			a, b := float64(int64(x))/3e17, float64(y)/7e18
			note(math.FMA(a, b, -a*b), math.RoundToEven(a), math.Exp(a), math.Log(b), math.Hypot(a, b), math.Pow(b, a))
		}
		note(bits.ReverseBytes64(x), bits.ReverseBytes32(uint32(x)), bits.Len64(x), math.Float64bits(math.Abs(-float64(x))))
	}
	report("instructions")
}

func main() {
	hashes()
	for _, keySize := range []int{16, 24, 32} {
		ciphers(keySize)
	}
	chaCha()
	curves()
	bigNumbers()
	instructions()
}
