package runtime

import "unsafe"

// The built-in print and println call one of these for each operand, and then printend.

func printend()

func printbool(value bool)
func printint(value int64)
func printuint(value uint64)

//go:noescape
func printstring(text string)

//go:noescape
func printpointer(pointer unsafe.Pointer)

func printfloat64(value float64) { printFloat(value, 64, false) }
func printfloat32(value float32) { printFloat(float64(value), 32, false) }

func printcomplex128(value complex128) { printComplex(value, 64) }
func printcomplex64(value complex64)   { printComplex(complex128(value), 32) }

func printslice(data unsafe.Pointer, length, capacity int) {
	print("[", length, "/", capacity, "]", data)
}

func printinterface(typ, data unsafe.Pointer) {
	print("(", typ, ",", data, ")")
}

func printFloat(value float64, bits int, signed bool)

func printComplex(value complex128, partBits int) {
	print("(")
	printFloat(real(value), partBits, false)
	printFloat(imag(value), partBits, true)
	print("i)")
}
