// The seeded sequences of math/rand and math/rand/v2.
package main

import (
	v1 "math/rand"
	"math/rand/v2"

	"sweeps/sweep"
)

func sum(count int, draw func() float64) (total float64) {
	for range count {
		total += draw()
	}
	return total
}

func round() {
	seed := []int64{0, 1, -7, 42, 1<<31 - 1, sweep.Rand.Int64(), -sweep.Rand.Int64()}[sweep.Rand.IntN(7)]
	limit := 1 + sweep.Rand.Int64()>>(1+sweep.Rand.IntN(62))
	old := v1.New(v1.NewSource(seed))
	sweep.Note("v1 ints", "%v %v %v %v %v", old.Int(), old.Int31(), old.Uint32(), old.Uint64(), old.Perm(6))
	sweep.Note("v1 ranges", "%v %v %v %v", old.Intn(int(limit)), old.Intn(64), old.Int63n(3<<61), old.Int31n(3<<29))
	sweep.Note("v1 floats", "%v %v %v %v", old.Float32(), old.Float64(), sum(500, old.NormFloat64), sum(500, old.ExpFloat64))
	p := make([]byte, 9)
	old.Read(p[:3])
	old.Read(p[3:])
	old.Shuffle(len(p), func(i, j int) { p[i], p[j] = p[j], p[i] })
	sweep.Note("v1 bytes", "%x %d", p, v1.NewZipf(old, 1.1+sweep.Rand.Float64(), 1+sweep.Rand.Float64(), 1000).Uint64())

	pcg, chacha := rand.NewPCG(uint64(seed), 5), rand.NewChaCha8([32]byte{byte(seed), 31: 9})
	for _, r := range []*rand.Rand{rand.New(pcg), rand.New(chacha)} {
		sweep.Note("v2 ints", "%v %v %v %v %v", r.Int(), r.Int32(), r.Uint32(), r.Uint(), r.Perm(6))
		sweep.Note("v2 ranges", "%v %v %v %v", r.Int64N(limit), r.IntN(64), r.Uint64N(3<<62), r.Uint32N(3<<29))
		sweep.Note("v2 floats", "%v %v %v %v", r.Float32(), r.Float64(), sum(500, r.NormFloat64), sum(500, r.ExpFloat64))
		sweep.Note("v2 Zipf", "%d", rand.NewZipf(r, 1.5, 2, 1<<40).Uint64())
	}
	chacha.Read(p)
	savedPCG, _ := pcg.MarshalBinary()
	savedChaCha, _ := chacha.MarshalBinary()
	pcg, chacha = new(rand.PCG), new(rand.ChaCha8)
	sweep.Note("v2 saved", "%x %x %v %v", savedPCG, savedChaCha, pcg.UnmarshalBinary(savedPCG), chacha.UnmarshalBinary(savedChaCha))
	chacha.Read(p)
	sweep.Note("v2 restored", "%x %x", p, pcg.Uint64())
}

func main() { sweep.Run(20, round) }
