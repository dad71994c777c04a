// Compresses text with back references, packs the result into bits, and checksums it.
package main

import (
	"bytes"
	"fmt"
	"math/bits"
)

type bitWriter struct {
	out     []byte
	pending uint64
	count   uint
}

func (w *bitWriter) write(value uint32, width uint) {
	w.pending |= uint64(value) << w.count
	for w.count += width; w.count >= 8; w.count -= 8 {
		w.out = append(w.out, byte(w.pending))
		w.pending >>= 8
	}
}

func compress(data []byte) []byte {
	var w bitWriter
	var latest [1 << 12]int32
	for at := 0; at+4 < len(data); {
		key := (uint32(data[at]) | uint32(data[at+1])<<8 | uint32(data[at+2])<<16) * 2654435761 >> 20
		earlier := int(latest[key])
		latest[key] = int32(at)
		length := 0
		for earlier < at && at+length < len(data) && length < 255 && data[earlier+length] == data[at+length] {
			length++
		}
		if distance := uint32(at - earlier); length >= 4 {
			w.write(uint32(length)<<1|1, 9)
			w.write(distance, uint(bits.Len32(distance)))
			at += length
		} else {
			w.write(uint32(data[at])<<1, 9)
			at++
		}
	}
	return w.out
}

var table [256]uint32

func crc(data []byte) uint32 {
	sum := ^uint32(0)
	for _, b := range data {
		sum = table[byte(sum)^b] ^ sum>>8
	}
	return ^sum
}

func main() {
	for i := range table {
		entry := uint32(i)
		for range 8 {
			entry = entry>>1 ^ 0xedb88320&-(entry&1)
		}
		table[i] = entry
	}
	words := bytes.Fields([]byte("the quick brown fox jumps over a lazy dog while seven wizards quietly box and vex"))
	var text bytes.Buffer
	for state := uint64(88172645463325252); text.Len() < 1<<20; {
		state ^= state << 13
		state ^= state >> 7
		state ^= state << 17
		text.Write(words[state%uint64(len(words))])
		text.WriteByte(" ,. "[state>>62])
	}
	size, sum := 0, uint32(0)
	for round := range 10 {
		packed := compress(text.Bytes()[round:])
		size += len(packed)
		sum ^= crc(packed) + crc(text.Bytes()[round:])
	}
	fmt.Println(size, sum)
}
