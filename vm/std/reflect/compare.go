package reflect

import "unsafe"

// IsZero reports whether v is its type's zero value.
func (v Value) IsZero() bool {
	switch kind := v.Kind(); {
	case kind == Invalid:
		panic(v.wrongKind("IsZero"))
	case kind == Bool:
		return !v.Bool()
	case kind.isInteger():
		return v.integerBits() == 0
	case kind == String:
		return v.Len() == 0
	case kind.isFloat():
		return v.Float() == 0
	case kind.isComplex():
		return v.Complex() == 0
	case kind == Struct:
		fields := v.typ.lasting().details().fields
		for i := range fields {
			if fields[i].name != "_" && !v.Field(i).IsZero() {
				return false
			}
		}
		return true
	case kind == Array:
		for i := range v.Len() {
			if !v.Index(i).IsZero() {
				return false
			}
		}
		return true
	}
	return v.IsNil()
}

// everyPart reports whether test holds for each field or element of v, paired with that of u.
func (v Value) everyPart(u Value, test func(x, y Value) bool) bool {
	if v.Kind() == Struct {
		for i := range v.NumField() {
			if !test(v.Field(i), u.Field(i)) {
				return false
			}
		}
		return true
	}
	for i := range v.Len() {
		if !test(v.Index(i), u.Index(i)) {
			return false
		}
	}
	return true
}

// Comparable reports whether comparing v with == never panics.
func (v Value) Comparable() bool {
	switch v.Kind() {
	case Invalid:
		return false
	case Interface:
		return v.IsNil() || v.Elem().Comparable()
	case Struct, Array:
		return v.typ.comparable && v.everyPart(v, func(x, _ Value) bool { return x.Comparable() })
	}
	return v.typ.comparable
}

// Equal is ==, except that values of different types are unequal.
func (v Value) Equal(u Value) bool {
	if v.Kind() == Interface {
		v = v.Elem()
	}
	if u.Kind() == Interface {
		u = u.Elem()
	}
	switch kind := v.Kind(); {
	case v.typ != u.typ || kind == Invalid:
		return v.typ == u.typ
	case kind == Struct || kind == Array && (v.typ.length > 0 || v.typ.comparable):
		return v.everyPart(u, Value.Equal)
	case !v.typ.comparable:
		panic("reflect.Value.Equal: values of type " + v.typ.String() + " are not comparable")
	}
	return v.equalLeaf(u)
}

// equalLeaf compares two values of one comparable type that has no parts.
func (v Value) equalLeaf(u Value) bool {
	x, y := pair{v.typ, v.ptr}, pair{u.typ, u.ptr}
	if v.typ.pointerShaped {
		return v.word() == u.word()
	}
	return *(*any)(unsafe.Pointer(&x)) == *(*any)(unsafe.Pointer(&y))
}

// DeepEqual compares x and y through their pointers, slices, maps and interfaces. Only nil functions are equal.
func DeepEqual(x, y any) bool { return comparison{}.equal(ValueOf(x), ValueOf(y)) }

// A comparison remembers the pairs of references that it has followed, so that it ends on cycles. It holds the same ones
// as Go's, in keys of the same size, so it grows as that does.
type comparison map[references]bool

// references has two pointers or maps, or else the addresses of two slices or interfaces.
type references struct {
	x, y unsafe.Pointer
	typ  Type
}

func (c comparison) equal(x, y Value) bool {
	if x.typ != y.typ || x.typ == nil {
		return x.typ == y.typ
	}
	switch x.Kind() {
	case Struct, Array:
		return x.everyPart(y, c.equal)
	case Func:
		return x.IsNil() && y.IsNil()
	case Pointer, Slice, Map, Interface:
		if x.IsNil() || y.IsNil() {
			return x.IsNil() == y.IsNil()
		}
		return c.wasFollowed(x, y) || c.equalTargets(x, y)
	}
	return x.equalLeaf(y)
}

func (c comparison) wasFollowed(x, y Value) bool {
	both := references{x.ptr, y.ptr, x.typ}
	if x.typ.pointerShaped {
		both.x, both.y = x.word(), y.word()
	}
	if uintptr(both.x) > uintptr(both.y) {
		both.x, both.y = both.y, both.x
	}
	if c[both] {
		return true
	}
	c[both] = true
	return false
}

func (c comparison) equalTargets(x, y Value) bool {
	switch kind := x.Kind(); {
	case kind == Interface:
		return c.equal(x.Elem(), y.Elem())
	case kind != Pointer && x.Len() != y.Len():
		return false
	case x.word() == y.word():
		return true
	case kind == Pointer:
		return c.equal(x.Elem(), y.Elem())
	case kind == Map:
		return c.equalEntries(x, y)
	case x.typ.elem.Kind() <= Uintptr:
		size := uintptr(x.Len()) * x.typ.elem.size
		return unsafe.String((*byte)(x.word()), size) == unsafe.String((*byte)(y.word()), size)
	}
	return x.everyPart(y, c.equal)
}

func (c comparison) equalEntries(x, y Value) bool {
	for entries := x.MapRange(); entries.Next(); {
		if !c.equal(entries.Value(), y.MapIndex(entries.Key())) {
			return false
		}
	}
	return true
}
