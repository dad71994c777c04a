// The crypto packages of the Go installation, over the built-in FIPS hooks.
package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"hash/maphash"
)

func main() {
	key := sha256.Sum256([]byte("key"))
	mac := hmac.New(sha256.New, key[:])
	fmt.Printf("%x\n", mac.Sum(nil))

	block, _ := aes.NewCipher(key[:])
	gcm, _ := cipher.NewGCM(block)
	fmt.Printf("%x\n", gcm.Seal(nil, make([]byte, gcm.NonceSize()), []byte("secret"), nil))

	first, second := make([]byte, 32), make([]byte, 32)
	rand.Read(first)
	rand.Read(second)
	fmt.Println(bytes.Equal(first, second), subtle.ConstantTimeCompare(first, first))
	for _, x := range []int{0, 1, 2, 1<<31 - 1} {
		fmt.Println(subtle.ConstantTimeLessOrEq(x, 1), subtle.ConstantTimeEq(int32(-x), -1), subtle.ConstantTimeSelect(x&1, x, -5))
	}

	seed := maphash.MakeSeed()
	fmt.Println(maphash.Comparable(seed, &key) == maphash.Comparable(seed, &key))
}
