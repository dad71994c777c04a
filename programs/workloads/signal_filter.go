// Works on floats: a Fourier transform over complex numbers, a float32 filter, and escape times.
package main

import (
	"fmt"
	"math"
)

func transform(samples []complex128) []complex128 {
	n := len(samples)
	if n == 1 {
		return samples
	}
	even, odd := make([]complex128, n/2), make([]complex128, n/2)
	for i := range even {
		even[i], odd[i] = samples[2*i], samples[2*i+1]
	}
	even, odd = transform(even), transform(odd)
	angle := -2 * math.Pi / float64(n)
	step, turn := complex(math.Cos(angle), math.Sin(angle)), complex(1, 0)
	for i := range even {
		samples[i], samples[i+n/2] = even[i]+turn*odd[i], even[i]-turn*odd[i]
		turn *= step
	}
	return samples
}

func smooth(samples, weights []float32) (total float32) {
	for i := len(weights); i <= len(samples); i++ {
		var sum float32
		for j, weight := range weights {
			sum += weight * samples[i-len(weights)+j]
		}
		total += sum / 1024
	}
	return total
}

func escapeTime(cx, cy float64) (steps int) {
	for x, y := 0.0, 0.0; x*x+y*y <= 4 && steps < 100; steps++ {
		x, y = x*x-y*y+cx, 2*x*y+cy
	}
	return steps
}

func main() {
	wave, narrow := make([]complex128, 1<<13), make([]float32, 1<<13)
	weights := []float32{1, 2, 4, 8, 12, 16, 12, 8, 4, 2, 1}
	peak, smoothed, steps := 0.0, float32(0), 0
	for round := range 30 {
		for i := range wave {
			height := float64((i*(round+3))%64) / 8
			wave[i], narrow[i] = complex(height, 0), float32(height)
		}
		for _, c := range transform(wave)[1:] {
			peak = max(peak, math.Sqrt(real(c)*real(c)+imag(c)*imag(c)))
		}
		smoothed += smooth(narrow, weights)
	}
	for y := range 400 {
		for x := range 600 {
			steps += escapeTime(float64(x)/200-2, float64(y)/200-1)
		}
	}
	fmt.Printf("%.3f %.1f %d\n", peak, smoothed, steps)
}
