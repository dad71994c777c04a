package reflect

import (
	"errors"
	"unsafe"
)

// NumField returns how many fields a struct has.
func (v Value) NumField() int {
	v.need(Struct, "NumField")
	return len(v.typ.details().fields)
}

// Field returns a struct's field by its index.
func (v Value) Field(i int) Value {
	v.need(Struct, "Field")
	fields := v.typ.details().fields
	if uint(i) >= uint(len(fields)) {
		panic("reflect: Field index out of range")
	}
	f := &fields[i]
	flags := v.flag&(indirect|addressable|private) | flag(f.typ.kind)
	if f.pkgPath != "" {
		if f.embedded {
			flags |= privateEmbedded
		} else {
			flags |= private
		}
	}
	if f.isOwnAddress && *(*uintptr)(unsafe.Add(v.ptr, f.offset)) != 0 {
		// A copy passes for its original.
		return Value{f.typ, v.ptr, flags &^ (indirect | addressable)}
	}
	if flags&indirect == 0 && f.typ.size == 0 {
		// The struct is the one pointer in another of its fields.
		return Value{f.typ, unsafe.Pointer(&zeroes), flags | indirect}
	}
	return Value{f.typ, unsafe.Add(v.ptr, f.offset), flags}
}

// FieldByIndex returns a nested field. It panics at a nil embedded pointer.
func (v Value) FieldByIndex(index []int) Value {
	v, reached := v.descend(index, "FieldByIndex")
	if !reached {
		panic("reflect: indirection through nil pointer to embedded struct")
	}
	return v
}

// FieldByIndexErr is FieldByIndex with an error for a nil embedded pointer.
func (v Value) FieldByIndexErr(index []int) (Value, error) {
	v, reached := v.descend(index, "FieldByIndexErr")
	if !reached {
		return Value{}, errors.New("reflect: indirection through nil pointer to embedded struct field " + v.typ.elem.Name())
	}
	return v, nil
}

// descend returns the field at the end of the path, or the nil pointer that is in the way.
func (v Value) descend(path []int, method string) (end Value, reached bool) {
	if len(path) != 1 {
		v.need(Struct, method)
	}
	for depth, i := range path {
		if depth > 0 && v.Kind() == Pointer && v.typ.elem.Kind() == Struct {
			if v.IsNil() {
				return v, false
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v, true
}

// FieldByName returns the field that a selector would, or the zero Value.
func (v Value) FieldByName(name string) Value {
	v.need(Struct, "FieldByName")
	return v.fieldIfFound(v.typ.lasting().FieldByName(name))
}

// FieldByNameFunc returns the one shallowest field whose name matches, or the zero Value.
func (v Value) FieldByNameFunc(match func(string) bool) Value {
	return v.fieldIfFound(v.typ.lasting().FieldByNameFunc(match))
}

func (v Value) fieldIfFound(f StructField, found bool) Value {
	if !found {
		return Value{}
	}
	return v.FieldByIndex(f.Index)
}
