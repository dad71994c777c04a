// Package strconv converts between strings and the basic types.
//
// A native named ...Text lends bytes that last only until the next call; one named ...String allocates.
package strconv

const IntSize = 64

func FormatBool(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

func AppendBool(dst []byte, b bool) []byte { return append(dst, FormatBool(b)...) }

func integerString(magnitude uint64, negative bool, base int) string
func integerText(magnitude uint64, negative bool, base int) []byte

func checkBase(base int) int {
	if uint(base-2) > 34 {
		panic("strconv: illegal AppendInt/FormatInt base")
	}
	return base
}

// Where i is the least int64, -i is too, and its magnitude needs the unsigned type.

func Itoa(i int) string { return integerString(uint64(max(i, -i)), i < 0, 10) }

func FormatInt(i int64, base int) string {
	return integerString(uint64(max(i, -i)), i < 0, checkBase(base))
}

func FormatUint(i uint64, base int) string { return integerString(i, false, checkBase(base)) }

func AppendInt(dst []byte, i int64, base int) []byte {
	return append(dst, integerText(uint64(max(i, -i)), i < 0, checkBase(base))...)
}

func AppendUint(dst []byte, i uint64, base int) []byte {
	return append(dst, integerText(i, false, checkBase(base))...)
}

func floatString(f float64, fmt byte, prec, bitSize int) string
func floatText(f float64, fmt byte, prec, bitSize int) []byte

func checkFloatSize(bitSize int) int {
	if bitSize != 64 && bitSize != 32 {
		panic("strconv: illegal AppendFloat/FormatFloat bitSize")
	}
	return bitSize
}

func FormatFloat(f float64, fmt byte, prec, bitSize int) string {
	return floatString(f, fmt, prec, checkFloatSize(bitSize))
}

func AppendFloat(dst []byte, f float64, fmt byte, prec, bitSize int) []byte {
	return append(dst, floatText(f, fmt, prec, checkFloatSize(bitSize))...)
}

//go:noinline
func FormatComplex(c complex128, fmt byte, prec, bitSize int) string {
	if bitSize != 128 && bitSize != 64 {
		panic("invalid bitSize")
	}
	text := append(make([]byte, 0, 64), '(')
	text = append(text, floatText(real(c), fmt, prec, bitSize/2)...)
	imaginary := floatText(imag(c), fmt, prec, bitSize/2)
	if imaginary[0] != '-' && imaginary[0] != '+' {
		text = append(text, '+')
	}
	return string(append(append(text, imaginary...), "i)"...))
}
