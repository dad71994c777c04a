// What math/rand and math/rand/v2 both declare, in the same words. v2/common.go is a link to this file.

package rand

import "internal/random"

func (r *Rand) Shuffle(n int, swap func(i, j int)) {
	if n < 0 {
		panic("invalid argument to Shuffle")
	}
	for ; n > 1; n-- {
		swap(n-1, r.position(n))
	}
}

func (r *Rand) NormFloat64() float64 { return random.Normal(r.zigguratPoint, r.Float64) }

func (r *Rand) ExpFloat64() float64 { return random.Exponential(r.zigguratPoint, r.Float64) }

type Zipf struct {
	r     *Rand
	shape random.Zipf
}

func NewZipf(r *Rand, s float64, v float64, imax uint64) *Zipf {
	if s <= 1 || v < 1 {
		return nil
	}
	return &Zipf{r, random.NewZipf(s, v, imax)}
}

func (z *Zipf) Uint64() uint64 {
	if z == nil {
		panic("rand: nil Zipf")
	}
	return z.shape.Draw(z.r.Float64)
}

func Int() int                           { return shared.Int() }
func Uint32() uint32                     { return shared.Uint32() }
func Uint64() uint64                     { return shared.Uint64() }
func Float32() float32                   { return shared.Float32() }
func Float64() float64                   { return shared.Float64() }
func NormFloat64() float64               { return shared.NormFloat64() }
func ExpFloat64() float64                { return shared.ExpFloat64() }
func Perm(n int) []int                   { return shared.Perm(n) }
func Shuffle(n int, swap func(i, j int)) { shared.Shuffle(n, swap) }
