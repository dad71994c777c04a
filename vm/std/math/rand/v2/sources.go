package rand

import (
	"errors"
	"math/bits"
	"strings"
)

type PCG struct{ hi, lo uint64 }

func stepPCG(hi, lo uint64) (newHi, newLo, output uint64)

func NewPCG(seed1, seed2 uint64) *PCG { return &PCG{seed1, seed2} }

func (p *PCG) Seed(seed1, seed2 uint64) { p.hi, p.lo = seed1, seed2 }

func (p *PCG) Uint64() (output uint64) {
	p.hi, p.lo, output = stepPCG(p.hi, p.lo)
	return output
}

const pcgTag = "pcg:"

func (p *PCG) MarshalBinary() ([]byte, error) { return p.AppendBinary(make([]byte, 0, len(pcgTag)+16)) }

func (p *PCG) AppendBinary(b []byte) ([]byte, error) {
	b = appendLittle(append(b, pcgTag...), bits.ReverseBytes64(p.hi), 8)
	return appendLittle(b, bits.ReverseBytes64(p.lo), 8), nil
}

func (p *PCG) UnmarshalBinary(data []byte) error {
	state, tagged := strings.CutPrefix(string(data), pcgTag)
	if !tagged || len(state) != 16 {
		return errors.New("invalid PCG encoding")
	}
	p.Seed(bits.ReverseBytes64(little(state[:8])), bits.ReverseBytes64(little(state[8:])))
	return nil
}

// A key gives four chunks of words. The last four words are not handed out, but become the next key.
const chunkWords, keyWords, wordsPerKey = 32, 4, 4*chunkWords - keyWords

type ChaCha8 struct {
	key   [keyWords]uint64
	words [chunkWords]uint64
	chunk int
	// What is left is words[next:end].
	next, end int
	// The bytes of a word that Read has not used yet.
	spare      uint64
	spareBytes int
}

//go:noescape
func fillChaCha8(words, key []uint64, chunk int)

func NewChaCha8(seed [32]byte) *ChaCha8 {
	c := new(ChaCha8)
	c.Seed(seed)
	return c
}

func (c *ChaCha8) Seed(seed [32]byte) {
	c.restore(string(seed[:]), 0)
	c.spareBytes = 0
}

// restore goes to the state in which that many words of a key have been used.
func (c *ChaCha8) restore(key string, used int) {
	for i := range c.key {
		c.key[i] = little(key[8*i:][:8])
	}
	c.load(used / chunkWords)
	c.next = used % chunkWords
}

func (c *ChaCha8) load(chunk int) {
	fillChaCha8(c.words[:], c.key[:], chunk)
	c.chunk, c.next, c.end = chunk, 0, min(chunkWords, wordsPerKey-chunk*chunkWords)
}

func (c *ChaCha8) Uint64() uint64 {
	if c.next == c.end {
		if c.chunk == 3 {
			copy(c.key[:], c.words[c.end:])
		}
		c.load((c.chunk + 1) % 4)
	}
	c.next++
	return c.words[c.next-1]
}

func (c *ChaCha8) Read(p []byte) (n int, err error) {
	for i := range p {
		if c.spareBytes == 0 {
			c.spare, c.spareBytes = c.Uint64(), 8
		}
		p[i] = byte(c.spare)
		c.spare, c.spareBytes = c.spare>>8, c.spareBytes-1
	}
	return len(p), nil
}

const chaChaTag, spareTag = "chacha8:", "readbuf:"

func (c *ChaCha8) MarshalBinary() ([]byte, error) { return c.AppendBinary(make([]byte, 0, 64)) }

func (c *ChaCha8) AppendBinary(b []byte) ([]byte, error) {
	if c.spareBytes > 0 {
		b = appendLittle(append(append(b, spareTag...), byte(c.spareBytes)), c.spare, c.spareBytes)
	}
	b = appendLittle(append(b, chaChaTag...), bits.ReverseBytes64(uint64(c.chunk*chunkWords+c.next)), 8)
	for _, word := range c.key {
		b = appendLittle(b, word, 8)
	}
	return b, nil
}

func (c *ChaCha8) UnmarshalBinary(data []byte) error {
	state, hasSpare := strings.CutPrefix(string(data), spareTag)
	spare := ""
	if hasSpare {
		if state == "" || int(state[0]) > min(len(state)-1, 8) {
			return errors.New("invalid ChaCha8 Read buffer encoding")
		}
		spare, state = state[1:1+state[0]], state[1+state[0]:]
	}
	state, tagged := strings.CutPrefix(state, chaChaTag)
	if !tagged || len(state) != 8+8*keyWords || bits.ReverseBytes64(little(state[:8])) > wordsPerKey {
		return errors.New("invalid ChaCha8 encoding")
	}
	c.restore(state[8:], int(state[7]))
	c.spare, c.spareBytes = little(spare), len(spare)
	return nil
}

// appendLittle appends the low bytes of a word, least first.
func appendLittle(b []byte, word uint64, count int) []byte {
	for i := range count {
		b = append(b, byte(word>>(8*i)))
	}
	return b
}

// little undoes appendLittle.
func little(encoded string) (word uint64) {
	for i := range len(encoded) {
		word |= uint64(encoded[i]) << (8 * i)
	}
	return word
}
