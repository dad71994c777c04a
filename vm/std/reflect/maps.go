package reflect

import "unsafe"

// In these natives t is the map's type. They panic as the language's operations do.

//go:noescape
func makeMap(t *rtype, hint int) unsafe.Pointer

// mapFind returns the address of key's element, or nil. It is good until the map next changes.
//
//go:noescape
func mapFind(t *rtype, m, key unsafe.Pointer) unsafe.Pointer

//go:noescape
func mapStore(t *rtype, m, key, value unsafe.Pointer)

//go:noescape
func mapDelete(t *rtype, m, key unsafe.Pointer)

//go:noescape
func mapClear(t *rtype, m unsafe.Pointer)

// mapAdvance moves c to the first entry of m if start is set, and else to the next. It reports whether there is one.
//
//go:noescape
func mapAdvance(t *rtype, m unsafe.Pointer, c *cursor, start bool) bool

// A cursor has the layout of the machine's map iterator.
type cursor struct {
	key, value unsafe.Pointer
	_          [2]unsafe.Pointer
	_          [6]uint64
}

// mapLen serves for a map of any type, since len reads only the header.
func mapLen(m unsafe.Pointer) int { return len(*(*map[int]int)(unsafe.Pointer(&m))) }

// MakeMap is make for a map type.
func MakeMap(typ Type) Value { return MakeMapWithSize(typ, 0) }

// MakeMapWithSize is MakeMap with room for about n entries.
func MakeMapWithSize(typ Type, n int) Value {
	t := typ.descriptor()
	if t.Kind() != Map {
		panic("reflect.MakeMapWithSize of non-map type")
	}
	return Value{t, makeMap(t, n), flag(Map)}
}

// MapIndex returns the element of key, or the zero Value if the map has none.
func (v Value) MapIndex(key Value) Value {
	v.need(Map, "MapIndex")
	restriction := (v.flag | key.flag).inherited()
	key = key.assigned(v.typ.key.lasting(), "reflect.Value.MapIndex")
	found := mapFind(v.typ, v.word(), key.address())
	if found == nil {
		return Value{}
	}
	return copyOf(v.typ.elem.lasting(), found, restriction)
}

// SetMapIndex sets the element of key. The zero Value as elem deletes it.
func (v Value) SetMapIndex(key, elem Value) {
	v.need(Map, "SetMapIndex")
	v.needExported("SetMapIndex")
	key.needExported("SetMapIndex")
	key = key.assigned(v.typ.key.lasting(), "reflect.Value.SetMapIndex")
	if elem.flag == 0 {
		mapDelete(v.typ, v.word(), key.address())
		return
	}
	elem.needExported("SetMapIndex")
	elem = elem.assigned(v.typ.elem.lasting(), "reflect.Value.SetMapIndex")
	retain(key.ptr)
	retain(elem.ptr)
	mapStore(v.typ, v.word(), key.address(), elem.address())
}

// MapKeys returns a map's keys in no particular order.
func (v Value) MapKeys() []Value {
	v.need(Map, "MapKeys")
	keys := make([]Value, 0, v.Len())
	var at cursor
	for start := true; mapAdvance(v.typ, v.word(), &at, start); start = false {
		keys = append(keys, copyOf(v.typ.key.lasting(), at.key, v.inherited()))
	}
	return keys
}

// A MapIter ranges over a map as a for statement does.
type MapIter struct {
	m Value
	cursor
	started, exhausted bool
}

// MapRange returns an iterator that stands before the map's first entry.
func (v Value) MapRange() *MapIter {
	v.need(Map, "MapRange")
	return &MapIter{m: v}
}

// Reset makes iter start on the map v, or on none if v is the zero Value.
func (iter *MapIter) Reset(v Value) {
	if v.flag != 0 {
		v.need(Map, "Reset")
	}
	*iter = MapIter{m: v}
}

// Next moves to the next entry, and reports whether there is one.
func (iter *MapIter) Next() bool {
	if iter.m.flag == 0 {
		panic("MapIter.Next called on an iterator that does not have an associated map Value")
	}
	if iter.exhausted {
		panic("MapIter.Next called on exhausted iterator")
	}
	iter.exhausted = !mapAdvance(iter.m.typ, iter.m.word(), &iter.cursor, !iter.started)
	iter.started = true
	return !iter.exhausted
}

func (iter *MapIter) needEntry(method string) {
	if !iter.started {
		panic(method + " called before Next")
	}
	if iter.exhausted {
		panic(method + " called on exhausted iterator")
	}
}

// Key returns the current entry's key.
func (iter *MapIter) Key() Value {
	iter.needEntry("MapIter.Key")
	return copyOf(iter.m.typ.key, iter.key, iter.m.inherited())
}

// Value returns the current entry's element.
func (iter *MapIter) Value() Value {
	iter.needEntry("MapIter.Value")
	return copyOf(iter.m.typ.elem, iter.value, iter.m.inherited())
}

// SetIterKey is v.Set(iter.Key()) without the copy in between.
func (v Value) SetIterKey(iter *MapIter) {
	iter.needEntry("reflect: Value.SetIterKey")
	v.needSettable("SetIterKey")
	iter.m.needExported("SetIterKey")
	at(iter.m.typ.key, iter.key, addressable).assignAt(v.typ, v.ptr, "reflect.MapIter.SetKey")
}

// SetIterValue is v.Set(iter.Value()) without the copy in between.
func (v Value) SetIterValue(iter *MapIter) {
	iter.needEntry("reflect: Value.SetIterValue")
	v.needSettable("SetIterValue")
	iter.m.needExported("SetIterValue")
	at(iter.m.typ.elem, iter.value, addressable).assignAt(v.typ, v.ptr, "reflect.MapIter.SetValue")
}
