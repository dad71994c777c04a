// The seeded sequences of math/rand and math/rand/v2.
// It prints a digest per function. Given a number of rounds, it prints every result instead.
package main

import (
	"fmt"
	v1 "math/rand"
	"math/rand/v2"
	"os"
	"strconv"
)

func sum(count int, draw func() float64) (total float64) {
	for range count {
		total += draw()
	}
	return total
}

func round() {
	seed := []int64{0, 1, -7, 42, 1<<31 - 1, rng.Int64(), -rng.Int64()}[rng.IntN(7)]
	limit := 1 + rng.Int64()>>(1+rng.IntN(62))
	old := v1.New(v1.NewSource(seed))
	note("v1 ints", "%v %v %v %v %v", old.Int(), old.Int31(), old.Uint32(), old.Uint64(), old.Perm(6))
	note("v1 ranges", "%v %v %v %v", old.Intn(int(limit)), old.Intn(64), old.Int63n(3<<61), old.Int31n(3<<29))
	note("v1 floats", "%v %v %v %v", old.Float32(), old.Float64(), sum(500, old.NormFloat64), sum(500, old.ExpFloat64))
	p := make([]byte, 9)
	old.Read(p[:3])
	old.Read(p[3:])
	old.Shuffle(len(p), func(i, j int) { p[i], p[j] = p[j], p[i] })
	note("v1 bytes", "%x %d", p, v1.NewZipf(old, 1.1+rng.Float64(), 1+rng.Float64(), 1000).Uint64())

	pcg, chacha := rand.NewPCG(uint64(seed), 5), rand.NewChaCha8([32]byte{byte(seed), 31: 9})
	for _, r := range []*rand.Rand{rand.New(pcg), rand.New(chacha)} {
		note("v2 ints", "%v %v %v %v %v", r.Int(), r.Int32(), r.Uint32(), r.Uint(), r.Perm(6))
		note("v2 ranges", "%v %v %v %v", r.Int64N(limit), r.IntN(64), r.Uint64N(3<<62), r.Uint32N(3<<29))
		note("v2 floats", "%v %v %v %v", r.Float32(), r.Float64(), sum(500, r.NormFloat64), sum(500, r.ExpFloat64))
		note("v2 Zipf", "%d", rand.NewZipf(r, 1.5, 2, 1<<40).Uint64())
	}
	chacha.Read(p)
	savedPCG, _ := pcg.MarshalBinary()
	savedChaCha, _ := chacha.MarshalBinary()
	pcg, chacha = new(rand.PCG), new(rand.ChaCha8)
	note("v2 saved", "%x %x %v %v", savedPCG, savedChaCha, pcg.UnmarshalBinary(savedPCG), chacha.UnmarshalBinary(savedChaCha))
	chacha.Read(p)
	note("v2 restored", "%x %x", p, pcg.Uint64())
}

var (
	rng     = rand.New(rand.NewPCG(1, 2))
	names   []string
	digests = map[string]uint32{}
)

func note(name, format string, values ...any) {
	line := fmt.Sprintf(format, values...)
	if len(os.Args) > 1 {
		fmt.Println(name, line)
		return
	}
	digest, seen := digests[name]
	if !seen {
		names = append(names, name)
	}
	for i := range len(line) {
		digest = (digest ^ uint32(line[i])) * 16777619
	}
	digests[name] = digest
}

func main() {
	rounds := 20
	if len(os.Args) > 1 {
		rounds, _ = strconv.Atoi(os.Args[1])
	}
	for range rounds {
		round()
	}
	for _, name := range names {
		fmt.Printf("%s %08x\n", name, digests[name])
	}
}
