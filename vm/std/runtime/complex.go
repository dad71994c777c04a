package runtime

import "unsafe"

// complex128div is the operator / on complex numbers. It scales by the ratio of the divisor's parts, which avoids
// needless overflow, and follows C99 where that yields no number at all.
func complex128div(dividend, divisor complex128) complex128 {
	a, b, c, d := real(dividend), imag(dividend), real(divisor), imag(divisor)
	var x, y float64
	if abs(c) >= abs(d) {
		ratio := d / c
		scale := c + ratio*d
		x, y = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		x, y = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if x == x || y == y {
		return complex(x, y)
	}

	infinity := infinite()
	switch {
	case divisor == 0 && (a == a || b == b):
		infinity = withSignOf(infinity, c)
		return complex(infinity*a, infinity*b)
	case isInfinite(dividend) && isFinite(divisor):
		return scaledByConjugate(infinity, direction(dividend), divisor)
	case isFinite(dividend) && isInfinite(divisor):
		return scaledByConjugate(0, dividend, direction(divisor))
	}
	return complex(x, y)
}

func isInfinite(z complex128) bool { return abs(real(z)) == infinite() || abs(imag(z)) == infinite() }
func isFinite(z complex128) bool   { return z-z == 0 }

// direction turns each infinite part into 1 and any other into 0, and keeps the signs.
func direction(z complex128) complex128 {
	unit := func(part float64) float64 {
		if abs(part) == infinite() {
			return withSignOf(1, part)
		}
		return withSignOf(0, part)
	}
	return complex(unit(real(z)), unit(imag(z)))
}

// scaledByConjugate returns factor * z * conj(w).
func scaledByConjugate(factor float64, z, w complex128) complex128 {
	product := z * complex(real(w), -imag(w))
	return complex(factor*real(product), factor*imag(product))
}

// The runtime imports no public package, so that using it initialises none.

func infinite() float64     { return fromBits(0x7ff << 52) }
func abs(x float64) float64 { return withSignOf(x, 1) }

func withSignOf(magnitude, sign float64) float64 {
	const signBit = 1 << 63
	return fromBits(bitsOf(magnitude)&^signBit | bitsOf(sign)&signBit)
}

func bitsOf(x float64) uint64      { return *(*uint64)(unsafe.Pointer(&x)) }
func fromBits(bits uint64) float64 { return *(*float64)(unsafe.Pointer(&bits)) }
