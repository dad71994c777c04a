// Package math at the ends of its range, where Go's results are not always those of mathematics.
package main

import (
	"fmt"
	"math"
)

func main() {
	for _, size := range []float64{0, 5e-324, 1e-310, 1e-300, 1e-16, 1e-10, 1e-8} {
		for _, x := range []float64{size, -size} {
			lgamma, sign := math.Lgamma(x)
			fmt.Println(x, math.Gamma(x), math.J1(x), math.Jn(1, x), math.Jn(-1, x), math.Log(x))
			fmt.Printf("\t%.12g %d %.12g %.12g %.12g\n", lgamma, sign, math.Y0(x), math.Yn(0, x), math.Y1(x))
		}
	}
	for _, pole := range []float64{-1, -2, -7, -32} {
		fmt.Println(math.Gamma(pole), math.Gamma(pole+1e-12), math.Gamma(pole-1e-12))
	}
	for _, x := range []float64{709.43, 709.44, 709.78, 710, -745.13, -745.14, -900, math.Inf(1), math.Inf(-1), math.NaN()} {
		fmt.Println(x, math.Exp(x), math.Sinh(x), math.Cosh(x), math.Tanh(x))
	}
	for _, n := range []int{-1075, -1074, 1023, 1024, 2097, 1 << 40, math.MaxInt, math.MinInt} {
		fmt.Println(n, math.Ldexp(1, n), math.Ldexp(-3, n), math.Ldexp(5e-324, n), math.Ldexp(0, n), math.Ldexp(math.Inf(1), n))
	}
}
