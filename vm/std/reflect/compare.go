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
func DeepEqual(x, y any) bool {
	var c comparison
	return c.equal(ValueOf(x), ValueOf(y))
}

// A comparison remembers the pairs of references that it has followed, so that it ends on cycles.
type comparison struct {
	first [8]references // enough for most comparisons, which then allocate nothing
	count int
	later map[references]bool
}

// references holds addresses as integers: the operands keep their targets alive, and nothing moves.
type references struct {
	x, y   uintptr
	length int
	typ    *rtype
}

func (c *comparison) equal(x, y Value) bool {
	if x.typ != y.typ || x.typ == nil {
		return x.typ == y.typ
	}
	switch x.Kind() {
	case Struct, Array:
		return x.everyPart(y, c.equal)
	case Interface:
		return c.equal(x.Elem(), y.Elem())
	case Func:
		return x.IsNil() && y.IsNil()
	case Pointer, Slice, Map:
		return c.equalTargets(x, y)
	}
	return x.equalLeaf(y)
}

func (c *comparison) equalTargets(x, y Value) bool {
	both := references{x: uintptr(x.word()), y: uintptr(y.word()), typ: x.typ}
	if x.Kind() != Pointer {
		if both.length = x.Len(); both.length != y.Len() {
			return false
		}
	}
	if both.x == both.y || both.x == 0 || both.y == 0 {
		return both.x == both.y
	}
	if elem := x.typ.elem.Kind(); elem > Complex128 && elem != String && c.wasFollowed(both) {
		return true
	}
	switch {
	case x.Kind() == Pointer:
		return c.equal(x.Elem(), y.Elem())
	case x.Kind() == Map:
		return c.equalEntries(x, y)
	case x.typ.elem.Kind() <= Uintptr:
		size := uintptr(both.length) * x.typ.elem.size
		return unsafe.String((*byte)(x.word()), size) == unsafe.String((*byte)(y.word()), size)
	}
	return x.everyPart(y, c.equal)
}

func (c *comparison) wasFollowed(both references) bool {
	for i := range c.count {
		if c.first[i] == both {
			return true
		}
	}
	switch {
	case c.count < len(c.first):
		c.first[c.count] = both
		c.count++
	case c.later == nil:
		c.later = map[references]bool{both: true}
	case c.later[both]:
		return true
	default:
		c.later[both] = true
	}
	return false
}

func (c *comparison) equalEntries(x, y Value) bool {
	for entries := (MapIter{m: x}); entries.Next(); {
		other := mapFind(y.typ, y.word(), entries.key)
		if other == nil || !c.equal(at(x.typ.elem, entries.value, 0), at(y.typ.elem, other, 0)) {
			return false
		}
	}
	return true
}
