// Packages math and math/bits on seeded random input: to the last bit, but for special functions and huge angles.
// It prints a digest per function. Given a number of rounds, it prints every result instead.
package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
)

func float() float64 {
	switch rng.IntN(5) {
	case 0:
		special := []float64{0, 0.5, 1, 2, 3, 10, math.Pi, math.Inf(1), math.NaN(), math.MaxFloat64, 5e-324, 710, 1 << 62}
		return math.Copysign(special[rng.IntN(len(special))], rng.Float64()-0.5)
	case 1:
		return math.Ldexp(rng.Float64()-0.5, rng.IntN(58)-30)
	case 2:
		return float64(rng.IntN(100)-50) / 2
	case 3:
		return 2*rng.Float64() - 1
	}
	return 20*rng.Float64() - 5
}

func round() {
	x, y, n := float(), float(), rng.IntN(20)-5
	note("Abs", "%v %v", x, math.Abs(x))
	note("Ceil", "%v %v", x, math.Ceil(x))
	note("Floor", "%v %v", x, math.Floor(x))
	note("Trunc", "%v %v", x, math.Trunc(x))
	note("Round", "%v %v", x, math.Round(x))
	note("RoundToEven", "%v %v", x, math.RoundToEven(x))
	note("Sqrt", "%v %v", x, math.Sqrt(x))
	note("Cbrt", "%v %v", x, math.Cbrt(x))
	note("Exp", "%v %v", x, math.Exp(x))
	note("Exp2", "%v %v", x, math.Exp2(x))
	note("Expm1", "%v %v", x, math.Expm1(x))
	note("Log", "%v %v", x, math.Log(x))
	note("Log2", "%v %v", x, math.Log2(x))
	note("Log10", "%v %v", x, math.Log10(x))
	note("Log1p", "%v %v", x, math.Log1p(x))
	note("Logb", "%v %v", x, math.Logb(x))
	note("Sin", "%v %v %.8g", x, math.Sin(math.Mod(x, 1<<29)), math.Sin(x))
	note("Cos", "%v %v %.8g", x, math.Cos(math.Mod(x, 1<<29)), math.Cos(x))
	note("Tan", "%v %v %.8g", x, math.Tan(math.Mod(x, 1<<29)), math.Tan(x))
	note("Asin", "%v %v", x, math.Asin(x))
	note("Acos", "%v %v", x, math.Acos(x))
	note("Atan", "%v %v", x, math.Atan(x))
	note("Sinh", "%v %v", x, math.Sinh(x))
	note("Cosh", "%v %v", x, math.Cosh(x))
	note("Tanh", "%v %v", x, math.Tanh(x))
	note("Asinh", "%v %v", x, math.Asinh(x))
	note("Acosh", "%v %v", x, math.Acosh(x))
	note("Atanh", "%v %v", x, math.Atanh(x))
	note("Erf", "%v %.8g", x, math.Erf(x))
	note("Erfc", "%v %.8g", x, math.Erfc(x))
	note("Erfinv", "%v %.8g", x, math.Erfinv(x))
	note("Erfcinv", "%v %.8g", x, math.Erfcinv(x))
	note("Gamma", "%v %.8g", x, math.Gamma(x))
	note("Pow", "%v %v %v", x, y, math.Pow(x, y))
	note("Atan2", "%v %v %v", x, y, math.Atan2(x, y))
	note("Hypot", "%v %v %v", x, y, math.Hypot(x, y))
	note("Mod", "%v %v %v", x, y, math.Mod(x, y))
	note("Remainder", "%v %v %v", x, y, math.Remainder(x, y))
	note("Dim", "%v %v %v", x, y, math.Dim(x, y))
	note("Max", "%v %v %v", x, y, math.Max(x, y))
	note("Min", "%v %v %v", x, y, math.Min(x, y))
	note("Nextafter", "%v %v %v", x, y, math.Nextafter(x, y))
	note("parts", "%v %v %v %v", x, fmt.Sprint(math.Modf(x)), fmt.Sprint(math.Frexp(x)), math.Ilogb(x))
	note("scale", "%v %v %v", math.Ldexp(x, 150*n-1000), math.Pow10(rng.IntN(700)-350), math.FMA(x, y, 0.1))

	// For tiny arguments Go's own results are off: see docs/library-text.md.
	if !(x != 0 && math.Abs(x) < 1e-8) {
		note("J0", "%v %.8g", x, math.J0(x))
		note("J1", "%v %.8g", x, math.J1(x))
		note("Y0", "%v %.8g", x, math.Y0(x))
		note("Y1", "%v %.8g", x, math.Y1(x))
		note("Jn", "%v %v %.8g", n, x, math.Jn(n, x))
		note("Yn", "%v %v %.8g", n, x, math.Yn(n, x))
		logarithm, sign := math.Lgamma(x)
		note("Lgamma", "%v %.8g %d", x, logarithm, sign)
	}

	a, b := rng.Uint64()>>rng.IntN(65), rng.Uint64()|1
	note("counts", "%d %d %d %d", bits.Len64(a), bits.TrailingZeros16(uint16(a)), bits.LeadingZeros32(uint32(a)), bits.OnesCount8(uint8(a)))
	note("moves", "%d %d %d %d", bits.RotateLeft8(uint8(a), n), bits.RotateLeft64(a, n), bits.Reverse16(uint16(a)), bits.ReverseBytes32(uint32(a)))
	note("sums", "%s %s %s", fmt.Sprint(bits.Add64(^a, b, a&1)), fmt.Sprint(bits.Sub64(a, b>>rng.IntN(64), a&1)), fmt.Sprint(bits.Sub32(uint32(a), uint32(b), 1)))
	note("products", "%s %s %d", fmt.Sprint(bits.Mul64(a, b)), fmt.Sprint(bits.Div64(a%b, a, b)), bits.Rem32(uint32(a), 7, uint32(b)))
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
	rounds := 150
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
