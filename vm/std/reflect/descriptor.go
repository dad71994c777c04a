package reflect

import (
	"internal/rt"
	"unsafe"
)

// rtype is the start of the machine's type descriptor. Programs see this name through %T.
type rtype struct {
	size          uintptr
	align         uint8
	kind          uint8
	pointerShaped bool // an interface holds the value itself
	comparable    bool
	_             uint32
	elem, key     *rtype
	length        int
	known         *details
	unnamed       bool
}

// details is what the type checker knows of a type. It lies outside the heap, so it must not point there.
type details struct {
	text, name, pkgPath string
	fields              []field
	in, out             []*rtype
	dir                 ChanDir
	variadic            bool

	// The rest is filled in when it is first needed.
	hasMethods bool
	methods    []method
	pointerTo  *rtype
	caller     func(fn unsafe.Pointer, args, results *unsafe.Pointer)
}

type field struct {
	name, pkgPath string
	tag           StructTag
	typ           *rtype
	offset        uintptr
	index         [1]int
	embedded      bool
	isOwnAddress  bool // it points to its struct, or in a copy to the original, which may be gone
}

type method struct {
	name, pkgPath string
	bound         *rtype // the signature without the receiver

	// These are filled in when the method is first used; fn never is for an interface.
	unbound *rtype
	fn      unsafe.Pointer
}

// describe sets t.known.
//
//go:noescape
func describe(t *rtype) *details

// listMethods returns all the methods of an interface, or the exported ones of another type, in order.
//
//go:noescape
func listMethods(t *rtype) []method

// methodExpression returns the func value of T.M, for the method at the given index of listMethods.
//
//go:noescape
func methodExpression(t *rtype, index int) unsafe.Pointer

//go:noescape
func isAssignable(from, to *rtype) bool

//go:noescape
func isConvertible(from, to *rtype) bool

func (t *rtype) details() *details {
	if t.known != nil {
		return t.known
	}
	return describe(t)
}

func (t *rtype) methods() []method {
	d := t.details()
	if !d.hasMethods {
		d.methods, d.hasMethods = listMethods(t), true
	}
	return d.methods
}

// methodIndex returns -1 if there is no such method.
func (t *rtype) methodIndex(name string) int {
	methods := t.methods()
	for i := range methods {
		if methods[i].name == name {
			return i
		}
	}
	return -1
}

// callable returns a method of a type that is not an interface, with all its fields set.
func (t *rtype) callable(index int) *method {
	m := &t.methods()[index]
	if m.fn == nil {
		t.describeMethod(m)
		m.fn = methodExpression(t, index)
	}
	return m
}

func (t *rtype) describeMethod(m *method) {
	rt.BeginUncounted()
	signature := m.bound.details()
	m.unbound = funcType(append([]*rtype{t}, signature.in...), signature.out, signature.variadic)
	rt.EndUncounted()
}

func (t *rtype) pointer() *rtype {
	d := t.details()
	if d.pointerTo == nil {
		d.pointerTo = pointerType(t)
	}
	return d.pointerTo
}

// A pair is the layout of every interface, with methods or without.
type pair struct {
	typ  *rtype
	word unsafe.Pointer
}

// A span is the layout of a slice, and its first two fields that of a string.
type span struct {
	data     unsafe.Pointer
	len, cap int
}

// newObject allocates a zero value.
//
//go:noescape
func newObject(t *rtype) unsafe.Pointer

// move copies size bytes, which may overlap. Escape analysis doesn't see it, so whoever moves pointers to where
// they stay must also call retain.
//
//go:noescape
func move(to, from unsafe.Pointer, size uintptr)

func wipe(p unsafe.Pointer, size uintptr) { clear(unsafe.Slice((*byte)(p), size)) }

// lasting hides from escape analysis where t came from. That is safe, since a descriptor is never freed.
func (t *rtype) lasting() *rtype {
	address := uintptr(unsafe.Pointer(t))
	return (*rtype)(unsafe.Pointer(address))
}

var (
	neverSet bool
	retained unsafe.Pointer
)

// retain tells escape analysis that what p leads to is kept.
func retain(p unsafe.Pointer) {
	if neverSet {
		retained = p
	}
}
