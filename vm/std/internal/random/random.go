// Package random holds the distributions that math/rand and math/rand/v2 share.
package random

import "math"

// A layer of a ziggurat. A random integer times step is a point across it, which is surely under the curve if the
// integer is below sure.
func normalLayer(index uint8) (sure uint32, step, bottom, top float32)
func exponentialLayer(index uint8) (sure uint32, step, bottom, top float32)

// Normal draws from the standard normal distribution by the ziggurat method.
func Normal(draw func() (bits uint32, layer uint8), uniform func() float64) float64 {
	const tail = 3.442619855899
	for {
		bits, layer := draw()
		layer %= 128
		sure, step, bottom, top := normalLayer(layer)
		signed := int64(int32(bits))
		x := float64(signed) * float64(step)
		switch {
		case max(signed, -signed) < int64(sure):
			return x
		case layer == 0:
			for {
				beyond, height := -math.Log(uniform())*(1/tail), -math.Log(uniform())
				if 2*height >= beyond*beyond {
					return math.Copysign(tail+beyond, x)
				}
			}
		case isUnder(math.Exp(-0.5*x*x), bottom, top, uniform()):
			return x
		}
	}
}

// Exponential draws from the exponential distribution with mean 1 by the ziggurat method.
func Exponential(draw func() (bits uint32, layer uint8), uniform func() float64) float64 {
	const tail = 7.69711747013104972
	for {
		bits, layer := draw()
		sure, step, bottom, top := exponentialLayer(layer)
		x := float64(bits) * float64(step)
		switch {
		case bits < sure:
			return x
		case layer == 0:
			return tail - math.Log(uniform())
		case isUnder(math.Exp(-x), bottom, top, uniform()):
			return x
		}
	}
}

func isUnder(curve float64, bottom, top float32, fraction float64) bool {
	return bottom+float32(fraction)*(top-bottom) < float32(curve)
}

// Zipf draws k with a probability in proportion to (offset + k)^-power, by Hörmann and Derflinger's
// rejection-inversion.
type Zipf struct {
	power, offset float64
	// The range of the integral from which points are drawn.
	from, span float64
	// A point this close to its integer is accepted without the full test.
	squeeze float64
}

func NewZipf(power, offset float64, largest uint64) Zipf {
	z := Zipf{power: power, offset: offset}
	z.from = z.integral(float64(largest) + 0.5)
	z.span = z.integral(0.5) - z.weight(0) - z.from
	z.squeeze = 1 - z.inverse(z.integral(1.5)-z.weight(1))
	return z
}

func raise(base, exponent float64) float64 { return math.Exp(exponent * math.Log(base)) }

func (z *Zipf) weight(k float64) float64 { return raise(z.offset+k, -z.power) }

func (z *Zipf) integral(x float64) float64 { return raise(z.offset+x, 1-z.power) * (1 / (1 - z.power)) }

func (z *Zipf) inverse(area float64) float64 {
	return raise((1-z.power)*area, 1/(1-z.power)) - z.offset
}

func (z *Zipf) Draw(uniform func() float64) uint64 {
	for {
		area := z.from + uniform()*z.span
		x := z.inverse(area)
		if k := math.Floor(x + 0.5); k-x <= z.squeeze || area >= z.integral(k+0.5)-z.weight(k) {
			return uint64(k)
		}
	}
}
