package reflect

import "unsafe"

// Libraries such as reflect2 reach these by //go:linkname, to work on raw memory. As in Go, no caller inlines them.

//go:noinline
func unsafe_New(t *rtype) unsafe.Pointer { return newObject(t) }

//go:noinline
func unsafe_NewArray(t *rtype, n int) unsafe.Pointer { return makeSlice(t, n, n) }

//go:noinline
func typedmemmove(t *rtype, to, from unsafe.Pointer) {
	retainContents(from)
	move(to, from, t.size)
}

//go:noinline
func typedmemclr(t *rtype, p unsafe.Pointer) { wipe(p, t.size) }

//go:noinline
func typedslicecopy(elem *rtype, to, from span) int {
	n := min(to.len, from.len)
	retainContents(from.data)
	move(to.data, from.data, uintptr(n)*elem.size)
	return n
}

//go:noinline
func ifaceE2I(t *rtype, from any, to unsafe.Pointer) {
	if p := (*pair)(unsafe.Pointer(&from)); p.typ == nil || !isAssignable(p.typ, t) {
		panic("reflect: the value does not implement " + t.String())
	}
	*(*any)(to) = from
}

//go:noinline
func makemap(t *rtype, hint int) unsafe.Pointer { return makeMap(t, hint) }

//go:noinline
func maplen(m unsafe.Pointer) int { return mapLen(m) }

//go:noinline
func mapaccess(t *rtype, m, key unsafe.Pointer) unsafe.Pointer {
	retain(m)
	return mapFind(t, m, key)
}

//go:noinline
func mapassign(t *rtype, m, key, value unsafe.Pointer) {
	retainContents(key)
	retainContents(value)
	mapStore(t, m, key, value)
}

// A linkedIterator is the start of the struct that such a library declares. The rest of that has no room for a cursor.
type linkedIterator struct {
	key, value unsafe.Pointer // nil after the last entry
	typ        *rtype
	at         *cursor
}

//go:noinline
func mapiterinit(t *rtype, m unsafe.Pointer, it *linkedIterator) {
	retain(m)
	it.typ, it.at = t, new(cursor)
	it.show(mapAdvance(t, m, it.at, true))
}

//go:noinline
func mapiternext(it *linkedIterator) { it.show(mapAdvance(it.typ, nil, it.at, false)) }

func (it *linkedIterator) show(hasEntry bool) {
	it.key, it.value = nil, nil
	if hasEntry {
		it.key, it.value = it.at.key, it.at.value
	}
}

// retainContents is retain for the pointers at p, and not for p itself.
func retainContents(p unsafe.Pointer) {
	if neverSet {
		retained = *(*unsafe.Pointer)(p)
	}
}
