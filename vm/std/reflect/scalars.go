package reflect

import "unsafe"

// CanInt reports whether Int applies.
func (v Value) CanInt() bool { return v.Kind().isSigned() }

// CanUint reports whether Uint applies.
func (v Value) CanUint() bool { return v.Kind().isUnsigned() }

// CanFloat reports whether Float applies.
func (v Value) CanFloat() bool { return v.Kind().isFloat() }

// CanComplex reports whether Complex applies.
func (v Value) CanComplex() bool { return v.Kind().isComplex() }

// Bool returns the value of a boolean.
func (v Value) Bool() bool {
	v.need(Bool, "Bool")
	return *(*bool)(v.ptr)
}

// Int returns the value of a signed integer.
func (v Value) Int() int64 {
	switch v.Kind() {
	case Int, Int64:
		return *(*int64)(v.ptr)
	case Int32:
		return int64(*(*int32)(v.ptr))
	case Int16:
		return int64(*(*int16)(v.ptr))
	case Int8:
		return int64(*(*int8)(v.ptr))
	}
	panic(v.wrongKind("Int"))
}

// Uint returns the value of an unsigned integer.
func (v Value) Uint() uint64 {
	switch v.Kind() {
	case Uint8:
		return uint64(*(*uint8)(v.ptr))
	case Uint, Uint64, Uintptr:
		return *(*uint64)(v.ptr)
	case Uint32:
		return uint64(*(*uint32)(v.ptr))
	case Uint16:
		return uint64(*(*uint16)(v.ptr))
	}
	panic(v.wrongKind("Uint"))
}

// Float returns the value of a float.
func (v Value) Float() float64 {
	if v.Kind() == Float32 {
		return float64(*(*float32)(v.ptr))
	}
	v.need(Float64, "Float")
	return *(*float64)(v.ptr)
}

// Complex returns the value of a complex number.
func (v Value) Complex() complex128 {
	if v.Kind() == Complex64 {
		return complex128(*(*complex64)(v.ptr))
	}
	v.need(Complex128, "Complex")
	return *(*complex128)(v.ptr)
}

// String returns the value of a string. For any other kind it returns "<T Value>".
func (v Value) String() string {
	switch v.Kind() {
	case String:
		return *(*string)(v.ptr)
	case Invalid:
		return "<invalid Value>"
	}
	return "<" + v.typ.String() + " Value>"
}

// needSet panics unless v can be set, and is of a kind that the named setter applies to.
func (f flag) needSet(applies bool, method string) {
	if !applies || f&(addressable|readOnly) != addressable {
		f.needSettable(method)
		panic(f.wrongKind(method))
	}
}

// SetBool sets a boolean.
func (v Value) SetBool(x bool) {
	v.needSet(v.Kind() == Bool, "SetBool")
	*(*bool)(v.ptr) = x
}

// SetInt sets a signed integer to the low bits of x.
func (v Value) SetInt(x int64) {
	v.needSet(v.CanInt(), "SetInt")
	v.putInteger(uint64(x))
}

// SetUint sets an unsigned integer to the low bits of x.
func (v Value) SetUint(x uint64) {
	v.needSet(v.CanUint(), "SetUint")
	v.putInteger(x)
}

// SetFloat sets a float.
func (v Value) SetFloat(x float64) {
	v.needSet(v.CanFloat(), "SetFloat")
	v.putFloat(x)
}

// SetComplex sets a complex number.
func (v Value) SetComplex(x complex128) {
	v.needSet(v.CanComplex(), "SetComplex")
	v.putComplex(x)
}

// SetString sets a string.
func (v Value) SetString(x string) {
	v.needSet(v.Kind() == String, "SetString")
	*(*string)(v.ptr) = x
}

// SetPointer sets an unsafe.Pointer.
func (v Value) SetPointer(x unsafe.Pointer) {
	v.needSet(v.Kind() == UnsafePointer, "SetPointer")
	*(*unsafe.Pointer)(v.ptr) = x
}

func (v Value) putInteger(bits uint64) {
	switch v.typ.size {
	case 8:
		*(*uint64)(v.ptr) = bits
	case 4:
		*(*uint32)(v.ptr) = uint32(bits)
	case 2:
		*(*uint16)(v.ptr) = uint16(bits)
	default:
		*(*uint8)(v.ptr) = uint8(bits)
	}
}

func (v Value) putFloat(x float64) {
	if v.Kind() == Float32 {
		*(*float32)(v.ptr) = float32(x)
	} else {
		*(*float64)(v.ptr) = x
	}
}

func (v Value) putComplex(x complex128) {
	if v.Kind() == Complex64 {
		*(*complex64)(v.ptr) = complex64(x)
	} else {
		*(*complex128)(v.ptr) = x
	}
}

func (v Value) typeIf(applies bool, method string) *rtype {
	if !applies {
		panic(v.wrongKind(method))
	}
	return v.typ
}

// OverflowInt reports whether v's type cannot hold x.
func (v Value) OverflowInt(x int64) bool { return v.typeIf(v.CanInt(), "OverflowInt").OverflowInt(x) }

// OverflowUint reports whether v's type cannot hold x.
func (v Value) OverflowUint(x uint64) bool {
	return v.typeIf(v.CanUint(), "OverflowUint").OverflowUint(x)
}

// OverflowFloat reports whether v's type cannot hold x.
func (v Value) OverflowFloat(x float64) bool {
	return v.typeIf(v.CanFloat(), "OverflowFloat").OverflowFloat(x)
}

// OverflowComplex reports whether v's type cannot hold x.
func (v Value) OverflowComplex(x complex128) bool {
	return v.typeIf(v.CanComplex(), "OverflowComplex").OverflowComplex(x)
}
