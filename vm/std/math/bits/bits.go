// Package bits counts and moves the bits of unsigned integers, and does arithmetic on double words.
package bits

const UintSize = 64

func LeadingZeros64(x uint64) int
func LeadingZeros(x uint) int     { return LeadingZeros64(uint64(x)) }
func LeadingZeros32(x uint32) int { return LeadingZeros64(uint64(x)) - 32 }
func LeadingZeros16(x uint16) int { return LeadingZeros64(uint64(x)) - 48 }
func LeadingZeros8(x uint8) int   { return LeadingZeros64(uint64(x)) - 56 }

func TrailingZeros64(x uint64) int
func TrailingZeros(x uint) int     { return TrailingZeros64(uint64(x)) }
func TrailingZeros32(x uint32) int { return TrailingZeros64(uint64(x) | 1<<32) }
func TrailingZeros16(x uint16) int { return TrailingZeros64(uint64(x) | 1<<16) }
func TrailingZeros8(x uint8) int   { return TrailingZeros64(uint64(x) | 1<<8) }

func OnesCount64(x uint64) int
func OnesCount(x uint) int     { return OnesCount64(uint64(x)) }
func OnesCount32(x uint32) int { return OnesCount64(uint64(x)) }
func OnesCount16(x uint16) int { return OnesCount64(uint64(x)) }
func OnesCount8(x uint8) int   { return OnesCount64(uint64(x)) }

func Len64(x uint64) (n int)
func Len(x uint) int         { return Len64(uint64(x)) }
func Len32(x uint32) (n int) { return Len64(uint64(x)) }
func Len16(x uint16) (n int) { return Len64(uint64(x)) }
func Len8(x uint8) int       { return Len64(uint64(x)) }

func RotateLeft64(x uint64, k int) uint64
func RotateLeft32(x uint32, k int) uint32
func RotateLeft(x uint, k int) uint       { return uint(RotateLeft64(uint64(x), k)) }
func RotateLeft16(x uint16, k int) uint16 { return uint16(RotateLeft32(uint32(x)*0x10001, k)) }
func RotateLeft8(x uint8, k int) uint8    { return uint8(RotateLeft32(uint32(x)*0x1010101, k)) }

func Reverse64(x uint64) uint64
func Reverse(x uint) uint       { return uint(Reverse64(uint64(x))) }
func Reverse32(x uint32) uint32 { return uint32(Reverse64(uint64(x)) >> 32) }
func Reverse16(x uint16) uint16 { return uint16(Reverse64(uint64(x)) >> 48) }
func Reverse8(x uint8) uint8    { return uint8(Reverse64(uint64(x)) >> 56) }

func ReverseBytes64(x uint64) uint64
func ReverseBytes(x uint) uint       { return uint(ReverseBytes64(uint64(x))) }
func ReverseBytes32(x uint32) uint32 { return uint32(ReverseBytes64(uint64(x)) >> 32) }
func ReverseBytes16(x uint16) uint16 { return x>>8 | x<<8 }

func Add64(x, y, carry uint64) (sum, carryOut uint64) {
	sum = x + y + carry
	// A bit's carry is that of either operand where they agree, and else the opposite of the sum's bit.
	return sum, (x ^ (x^y)&^(x^sum)) >> 63
}

func Add32(x, y, carry uint32) (sum, carryOut uint32) {
	wide := uint64(x) + uint64(y) + uint64(carry)
	return uint32(wide), uint32(wide >> 32)
}

func Add(x, y, carry uint) (sum, carryOut uint) {
	a, b := Add64(uint64(x), uint64(y), uint64(carry))
	return uint(a), uint(b)
}

func Sub64(x, y, borrow uint64) (diff, borrowOut uint64) {
	diff = x - y - borrow
	// A bit's borrow is y's bit where the operands differ, and else the difference's.
	return diff, (diff ^ (x^y)&(y^diff)) >> 63
}

func Sub32(x, y, borrow uint32) (diff, borrowOut uint32) {
	wide := uint64(x) - uint64(y) - uint64(borrow)
	return uint32(wide), uint32(wide >> 63)
}

func Sub(x, y, borrow uint) (diff, borrowOut uint) {
	a, b := Sub64(uint64(x), uint64(y), uint64(borrow))
	return uint(a), uint(b)
}

func Mul64(x, y uint64) (hi, lo uint64)

func Mul32(x, y uint32) (hi, lo uint32) {
	wide := uint64(x) * uint64(y)
	return uint32(wide >> 32), uint32(wide)
}

func Mul(x, y uint) (hi, lo uint) {
	a, b := Mul64(uint64(x), uint64(y))
	return uint(a), uint(b)
}

// divide needs hi < y.
func divide(hi, lo, y uint64) (quo, rem uint64)

// An overflow is the runtime.Error of a quotient that does not fit.
type overflow struct{}

func (overflow) Error() string { return "runtime error: integer overflow" }
func (overflow) RuntimeError() {}

func checkQuotient(hi, y uint64) {
	// A zero divisor panics here as in any division.
	if hi/y != 0 {
		panic(overflow{})
	}
}

func Div64(hi, lo, y uint64) (quo, rem uint64) {
	checkQuotient(hi, y)
	return divide(hi, lo, y)
}

func Div32(hi, lo, y uint32) (quo, rem uint32) {
	checkQuotient(uint64(hi), uint64(y))
	a, b := divide(0, uint64(hi)<<32|uint64(lo), uint64(y))
	return uint32(a), uint32(b)
}

func Div(hi, lo, y uint) (quo, rem uint) {
	a, b := Div64(uint64(hi), uint64(lo), uint64(y))
	return uint(a), uint(b)
}

func Rem64(hi, lo, y uint64) uint64 {
	_, rem := divide(hi%y, lo, y)
	return rem
}

func Rem32(hi, lo, y uint32) uint32 { return uint32(Rem64(0, uint64(hi)<<32|uint64(lo), uint64(y))) }
func Rem(hi, lo, y uint) uint       { return uint(Rem64(uint64(hi), uint64(lo), uint64(y))) }
