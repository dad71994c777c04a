package reflect

import "strconv"

// CanConvert reports whether Convert would succeed.
func (v Value) CanConvert(t Type) bool {
	return v.Type().ConvertibleTo(t) && v.arrayTooLong(t.descriptor()) == nil
}

// arrayTooLong returns the array type that converting the slice v to t would need more elements for, or nil.
func (v Value) arrayTooLong(t *rtype) *rtype {
	if t.Kind() == Pointer {
		t = t.elem
	}
	if v.Kind() == Slice && t.Kind() == Array && v.Len() < t.length {
		return t
	}
	return nil
}

// Convert returns v converted to type t, by the rules of the language.
func (v Value) Convert(t Type) Value {
	v, to := v.bound(), t.descriptor()
	if !v.typ.convertibleTo(to) {
		panic("reflect.Value.Convert: value of type " + v.typ.String() + " cannot be converted to type " + to.String())
	}
	switch {
	case to.Kind() == Interface:
		return v.wrapped(to)
	case to.Kind() == v.Kind() && (v.flag&addressable != 0 || Int <= to.Kind() && to.Kind() <= Complex128):
		// Go makes a new number even where it could share the old one.
		return copyOf(to, v.ptr, v.inherited())
	case to.Kind() == v.Kind():
		return Value{to, v.ptr, v.flag&^readOnly | v.inherited()}
	case to.Kind() == Array || to.Kind() == Pointer:
		return v.sliceToArray(to)
	}
	result := at(to, newObject(to), v.inherited())
	switch {
	case to.Kind() == String:
		*(*string)(result.ptr) = v.toString()
	case to.Kind() == Slice && to.elem.Kind() == Uint8:
		*(*[]byte)(result.ptr) = []byte(v.String())
	case to.Kind() == Slice:
		*(*[]rune)(result.ptr) = []rune(v.String())
	default:
		result.putNumber(v)
	}
	return result
}

func (v Value) sliceToArray(to *rtype) Value {
	if array := v.arrayTooLong(to); array != nil {
		target := "array"
		if array != to {
			target = "pointer to array"
		}
		panic("reflect: cannot convert slice with length " + strconv.Itoa(v.Len()) + " to " + target +
			" with length " + strconv.Itoa(array.length))
	}
	if to.Kind() == Pointer {
		return Value{to, v.word(), flag(Pointer) | v.inherited()}
	}
	return copyOf(to, v.word(), v.inherited())
}

func (v Value) toString() string {
	switch {
	case v.Kind() == Slice && v.typ.elem.Kind() == Uint8:
		return string(*(*[]byte)(v.ptr))
	case v.Kind() == Slice:
		return string(*(*[]rune)(v.ptr))
	}
	if code := v.integerBits(); code <= 0x10FFFF {
		return string(rune(code))
	}
	return "\uFFFD"
}

func (v Value) integerBits() uint64 {
	if v.CanInt() {
		return uint64(v.Int())
	}
	return v.Uint()
}

func (v Value) putNumber(x Value) {
	switch {
	case v.CanComplex():
		v.putComplex(x.Complex())
	case v.CanFloat() && x.CanInt():
		v.putFloat(float64(x.Int()))
	case v.CanFloat() && x.CanUint():
		v.putFloat(float64(x.Uint()))
	case v.CanFloat():
		v.putFloat(x.Float())
	case !x.CanFloat():
		v.putInteger(x.integerBits())
	case v.CanInt():
		v.putInteger(uint64(int64(x.Float())))
	default:
		v.putInteger(uint64(x.Float()))
	}
}
