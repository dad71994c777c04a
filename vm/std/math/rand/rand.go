// Package rand makes pseudo-random numbers. A seeded generator gives the sequence that it gives in Go.
package rand

type Source interface {
	Int63() int64
	Seed(seed int64)
}

type Source64 interface {
	Source
	Uint64() uint64
}

type Rand struct {
	src Source
	// Read gets seven bytes at a time. These are the ones left, under a marker bit.
	spare uint64
}

func New(src Source) *Rand { return &Rand{src: src} }

func (r *Rand) Seed(seed int64) {
	r.src.Seed(seed)
	r.spare = 0
}

func (r *Rand) Int63() int64 { return r.src.Int63() }

func (r *Rand) Int() int { return int(r.src.Int63()) }

func (r *Rand) Int31() int32 { return int32(r.src.Int63() >> 32) }

func (r *Rand) Uint32() uint32 { return uint32(r.src.Int63() >> 31) }

func (r *Rand) Uint64() uint64 {
	if wide, ok := r.src.(Source64); ok {
		return wide.Uint64()
	}
	low := uint64(r.src.Int63())
	return uint64(r.src.Int63())<<32 | low>>31
}

// below draws until its number, less that many low bits, is in a whole multiple of n.
func (r *Rand) below(n int64, dropped uint) int64 {
	for {
		drawn := r.src.Int63() >> dropped
		if rest := drawn % n; drawn-rest <= (1<<63-1)>>dropped-n+1 {
			return rest
		}
	}
}

func (r *Rand) Int63n(n int64) int64 {
	if n < 1 {
		panic("invalid argument to Int63n")
	}
	return r.below(n, 0)
}

func (r *Rand) Int31n(n int32) int32 {
	if n < 1 {
		panic("invalid argument to Int31n")
	}
	return int32(r.below(int64(n), 32))
}

func (r *Rand) Intn(n int) int {
	switch {
	case n < 1:
		panic("invalid argument to Intn")
	case n < 1<<31:
		return int(r.below(int64(n), 32))
	}
	return int(r.below(int64(n), 0))
}

// Rounding can give 1, which is out of range for both kinds of float.

func (r *Rand) Float64() float64 {
	for {
		if f := float64(r.src.Int63()) * 0x1p-63; f < 1 {
			return f
		}
	}
}

func (r *Rand) Float32() float32 {
	for {
		if f := float32(r.Float64()); f < 1 {
			return f
		}
	}
}

func (r *Rand) Perm(n int) []int {
	perm := make([]int, n)
	for next := range perm {
		at := r.Intn(next + 1)
		perm[next], perm[at] = perm[at], next
	}
	return perm
}

// position is Intn by Lemire's multiplication, which gives Shuffle its sequence.
func (r *Rand) position(n int) int {
	if n >= 1<<31 {
		return r.Intn(n)
	}
	for {
		if scaled := int(r.Uint32()) * n; int(uint32(scaled)) >= 1<<32%n {
			return scaled >> 32
		}
	}
}

func (r *Rand) Read(p []byte) (n int, err error) {
	for i := range p {
		if r.spare <= 1 {
			r.spare = uint64(r.src.Int63())&(1<<56-1) | 1<<56
		}
		p[i] = byte(r.spare)
		r.spare >>= 8
	}
	return len(p), nil
}

func (r *Rand) zigguratPoint() (bits uint32, layer uint8) {
	bits = r.Uint32()
	return bits, uint8(bits)
}
