// Packages math and math/bits on seeded random input: to the last bit, but for special functions and huge angles.
package main

import (
	"fmt"
	"math"
	"math/bits"

	"sweeps/sweep"
)

func float() float64 {
	switch sweep.Rand.IntN(5) {
	case 0:
		special := []float64{0, 0.5, 1, 2, 3, 10, math.Pi, math.Inf(1), math.NaN(), math.MaxFloat64, 5e-324, 710, 1 << 62}
		return math.Copysign(special[sweep.Rand.IntN(len(special))], sweep.Rand.Float64()-0.5)
	case 1:
		return math.Ldexp(sweep.Rand.Float64()-0.5, sweep.Rand.IntN(58)-30)
	case 2:
		return float64(sweep.Rand.IntN(100)-50) / 2
	case 3:
		return 2*sweep.Rand.Float64() - 1
	}
	return 20*sweep.Rand.Float64() - 5
}

func round() {
	x, y, n := float(), float(), sweep.Rand.IntN(20)-5
	sweep.Note("Abs", "%v %v", x, math.Abs(x))
	sweep.Note("Ceil", "%v %v", x, math.Ceil(x))
	sweep.Note("Floor", "%v %v", x, math.Floor(x))
	sweep.Note("Trunc", "%v %v", x, math.Trunc(x))
	sweep.Note("Round", "%v %v", x, math.Round(x))
	sweep.Note("RoundToEven", "%v %v", x, math.RoundToEven(x))
	sweep.Note("Sqrt", "%v %v", x, math.Sqrt(x))
	sweep.Note("Cbrt", "%v %v", x, math.Cbrt(x))
	sweep.Note("Exp", "%v %v", x, math.Exp(x))
	sweep.Note("Exp2", "%v %v", x, math.Exp2(x))
	sweep.Note("Expm1", "%v %v", x, math.Expm1(x))
	sweep.Note("Log", "%v %v", x, math.Log(x))
	sweep.Note("Log2", "%v %v", x, math.Log2(x))
	sweep.Note("Log10", "%v %v", x, math.Log10(x))
	sweep.Note("Log1p", "%v %v", x, math.Log1p(x))
	sweep.Note("Logb", "%v %v", x, math.Logb(x))
	sweep.Note("Sin", "%v %v %.8g", x, math.Sin(math.Mod(x, 1<<29)), math.Sin(x))
	sweep.Note("Cos", "%v %v %.8g", x, math.Cos(math.Mod(x, 1<<29)), math.Cos(x))
	sweep.Note("Tan", "%v %v %.8g", x, math.Tan(math.Mod(x, 1<<29)), math.Tan(x))
	sweep.Note("Asin", "%v %v", x, math.Asin(x))
	sweep.Note("Acos", "%v %v", x, math.Acos(x))
	sweep.Note("Atan", "%v %v", x, math.Atan(x))
	sweep.Note("Sinh", "%v %v", x, math.Sinh(x))
	sweep.Note("Cosh", "%v %v", x, math.Cosh(x))
	sweep.Note("Tanh", "%v %v", x, math.Tanh(x))
	sweep.Note("Asinh", "%v %v", x, math.Asinh(x))
	sweep.Note("Acosh", "%v %v", x, math.Acosh(x))
	sweep.Note("Atanh", "%v %v", x, math.Atanh(x))
	sweep.Note("Erf", "%v %.8g", x, math.Erf(x))
	sweep.Note("Erfc", "%v %.8g", x, math.Erfc(x))
	sweep.Note("Erfinv", "%v %.8g", x, math.Erfinv(x))
	sweep.Note("Erfcinv", "%v %.8g", x, math.Erfcinv(x))
	sweep.Note("Gamma", "%v %.8g", x, math.Gamma(x))
	sweep.Note("Pow", "%v %v %v", x, y, math.Pow(x, y))
	sweep.Note("Atan2", "%v %v %v", x, y, math.Atan2(x, y))
	sweep.Note("Hypot", "%v %v %v", x, y, math.Hypot(x, y))
	sweep.Note("Mod", "%v %v %v", x, y, math.Mod(x, y))
	sweep.Note("Remainder", "%v %v %v", x, y, math.Remainder(x, y))
	sweep.Note("Dim", "%v %v %v", x, y, math.Dim(x, y))
	sweep.Note("Max", "%v %v %v", x, y, math.Max(x, y))
	sweep.Note("Min", "%v %v %v", x, y, math.Min(x, y))
	sweep.Note("Nextafter", "%v %v %v", x, y, math.Nextafter(x, y))
	sweep.Note("parts", "%v %v %v %v", x, fmt.Sprint(math.Modf(x)), fmt.Sprint(math.Frexp(x)), math.Ilogb(x))
	sweep.Note("scale", "%v %v %v", math.Ldexp(x, 150*n-1000), math.Pow10(sweep.Rand.IntN(700)-350), math.FMA(x, y, 0.1))

	// For tiny arguments Go's own results are off: see docs/library.md.
	if !(x != 0 && math.Abs(x) < 1e-8) {
		sweep.Note("J0", "%v %.8g", x, math.J0(x))
		sweep.Note("J1", "%v %.8g", x, math.J1(x))
		sweep.Note("Y0", "%v %.8g", x, math.Y0(x))
		sweep.Note("Y1", "%v %.8g", x, math.Y1(x))
		sweep.Note("Jn", "%v %v %.8g", n, x, math.Jn(n, x))
		sweep.Note("Yn", "%v %v %.8g", n, x, math.Yn(n, x))
		logarithm, sign := math.Lgamma(x)
		sweep.Note("Lgamma", "%v %.8g %d", x, logarithm, sign)
	}

	a, b := sweep.Rand.Uint64()>>sweep.Rand.IntN(65), sweep.Rand.Uint64()|1
	sweep.Note("counts", "%d %d %d %d", bits.Len64(a), bits.TrailingZeros16(uint16(a)), bits.LeadingZeros32(uint32(a)), bits.OnesCount8(uint8(a)))
	sweep.Note("moves", "%d %d %d %d", bits.RotateLeft8(uint8(a), n), bits.RotateLeft64(a, n), bits.Reverse16(uint16(a)), bits.ReverseBytes32(uint32(a)))
	sweep.Note("sums", "%s %s %s", fmt.Sprint(bits.Add64(^a, b, a&1)), fmt.Sprint(bits.Sub64(a, b>>sweep.Rand.IntN(64), a&1)), fmt.Sprint(bits.Sub32(uint32(a), uint32(b), 1)))
	sweep.Note("products", "%s %s %d", fmt.Sprint(bits.Mul64(a, b)), fmt.Sprint(bits.Div64(a%b, a, b)), bits.Rem32(uint32(a), 7, uint32(b)))
}

func main() { sweep.Run(150, round) }
