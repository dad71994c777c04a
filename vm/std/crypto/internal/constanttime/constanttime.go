// Package constanttime compares and selects without branching. Go's version needs help from its compiler.
package constanttime

// Select returns x if v is 1, and y if it is 0.
func Select(v, x, y int) int { return y ^ (x^y)&-v }

func ByteEq(x, y uint8) int { return Eq(int32(x), int32(y)) }

// Eq returns 1 if x == y, the one case in which subtracting 1 from their difference borrows.
func Eq(x, y int32) int { return int((uint64(uint32(x^y)) - 1) >> 63) }

// LessOrEq returns 1 if x <= y, for values from 0 to 2³¹-1.
func LessOrEq(x, y int) int { return int(^uint64(y-x) >> 63) }
