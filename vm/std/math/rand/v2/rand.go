// Package rand makes pseudo-random numbers. A seeded generator gives the sequence that it gives in Go.
package rand

import (
	"internal/rt"
	"math/bits"
)

type Source interface{ Uint64() uint64 }

type Rand struct{ src Source }

func New(src Source) *Rand { return &Rand{src} }

func (r *Rand) Uint64() uint64   { return r.src.Uint64() }
func (r *Rand) Uint() uint       { return uint(r.src.Uint64()) }
func (r *Rand) Uint32() uint32   { return uint32(r.src.Uint64() >> 32) }
func (r *Rand) Int64() int64     { return int64(r.src.Uint64() << 1 >> 1) }
func (r *Rand) Int() int         { return int(r.Int64()) }
func (r *Rand) Int32() int32     { return int32(r.src.Uint64() >> 33) }
func (r *Rand) Float64() float64 { return float64(int64(r.src.Uint64()%(1<<53))) * 0x1p-53 }
func (r *Rand) Float32() float32 { return float32(r.Uint32()%(1<<24)) * 0x1p-24 }

type intType interface {
	~int | ~int64 | ~int32 | ~int16 | ~int8 | ~uint | ~uint64 | ~uint32 | ~uint16 | ~uint8 | ~uintptr
}

// below scales a draw by Lemire's multiplication. The caller's name is for the panic.
func below[Int intType](src Source, limit Int, caller string) Int {
	if limit <= 0 {
		panic("invalid argument to " + caller)
	}
	n := uint64(limit)
	if n&(n-1) == 0 {
		return Int(src.Uint64() & (n - 1))
	}
	for {
		// The first test only saves a division.
		if whole, fraction := bits.Mul64(src.Uint64(), n); fraction >= n || fraction >= -n%n {
			return Int(whole)
		}
	}
}

func (r *Rand) IntN(n int) int          { return below(r.src, n, "IntN") }
func (r *Rand) Int32N(n int32) int32    { return below(r.src, n, "Int32N") }
func (r *Rand) Int64N(n int64) int64    { return below(r.src, n, "Int64N") }
func (r *Rand) UintN(n uint) uint       { return below(r.src, n, "UintN") }
func (r *Rand) Uint32N(n uint32) uint32 { return below(r.src, n, "Uint32N") }
func (r *Rand) Uint64N(n uint64) uint64 { return below(r.src, n, "Uint64N") }

func (r *Rand) Perm(n int) []int {
	perm := make([]int, n)
	for i := range perm {
		perm[i] = i
	}
	r.Shuffle(n, func(i, j int) { perm[i], perm[j] = perm[j], perm[i] })
	return perm
}

// position is the draw that Shuffle makes.
func (r *Rand) position(n int) int { return below(r.src, n, "IntN") }

func (r *Rand) zigguratPoint() (bits uint32, layer uint8) {
	drawn := r.src.Uint64()
	return uint32(drawn), uint8(drawn >> 32)
}

type machineSource struct{}

func (machineSource) Uint64() uint64 { return rt.Random() }

var shared = Rand{machineSource{}}

func N[Int intType](n Int) Int { return below(shared.src, n, "N") }

func Int32() int32            { return shared.Int32() }
func Int64() int64            { return shared.Int64() }
func Uint() uint              { return shared.Uint() }
func IntN(n int) int          { return shared.IntN(n) }
func Int32N(n int32) int32    { return shared.Int32N(n) }
func Int64N(n int64) int64    { return shared.Int64N(n) }
func UintN(n uint) uint       { return shared.UintN(n) }
func Uint32N(n uint32) uint32 { return shared.Uint32N(n) }
func Uint64N(n uint64) uint64 { return shared.Uint64N(n) }
