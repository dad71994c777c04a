package reflect

import (
	"internal/rt"
	"unsafe"
)

// A Value stands for a Go value of any type. The zero Value stands for none.
// A method that doesn't apply to the value's kind panics with a *ValueError.
type Value struct {
	typ *rtype
	ptr unsafe.Pointer
	flag
}

// A flag holds the Kind in its low bits. The others are where Go has them, since libraries such as go-spew change
// them through unsafe.
type flag uintptr

const (
	kindBits flag = 1<<5 - 1

	// private: reached through an unexported field.
	private flag = 1 << 5
	// privateEmbedded: itself an unexported embedded field, whose exported fields are public again.
	privateEmbedded flag = 1 << 6
	// indirect: ptr is the address of the value. Otherwise the type is pointer-shaped, and ptr is the value.
	indirect flag = 1 << 7
	// addressable: ptr is a variable's address. Without this, the memory there never changes.
	addressable flag = 1 << 8

	// unbound: a method that has no func value yet, since making one allocates. ptr is that of the receiver, and the bits
	// from methodShift up are the address of the method's record.
	unbound flag = 1 << 10
	// receiverIndirect: what indirect was for that receiver.
	receiverIndirect flag = 1 << 11
	methodShift           = 16

	readOnly = private | privateEmbedded
)

// inherited returns the restriction that passes from a value to an element of it.
func (f flag) inherited() flag {
	if f&readOnly != 0 {
		return private
	}
	return 0
}

// ValueOf returns the Value that i holds.
func ValueOf(i any) Value {
	p := *(*pair)(unsafe.Pointer(&i))
	if p.typ == nil {
		return Value{}
	}
	if p.typ.pointerShaped {
		return Value{p.typ, p.word, flag(p.typ.kind)}
	}
	return Value{p.typ, p.word, flag(p.typ.kind) | indirect}
}

// at returns the Value of type t that lies at p.
func at(t *rtype, p unsafe.Pointer, more flag) Value {
	return Value{t, p, flag(t.kind) | indirect | more}
}

// copyOf returns a Value that later changes at p don't reach.
func copyOf(t *rtype, p unsafe.Pointer, more flag) Value {
	if t.pointerShaped {
		return Value{t, *(*unsafe.Pointer)(p), flag(t.kind) | more}
	}
	v := at(t, newObject(t), more)
	move(v.ptr, p, t.size)
	return v
}

// zeroes is the memory of every small zero Value.
var zeroes [128]uint64

// Zero returns the zero value of typ, which can't be set.
func Zero(typ Type) Value {
	if typ == nil {
		panic("reflect: Zero(nil)")
	}
	switch t := typ.(*rtype).lasting(); {
	case t.pointerShaped:
		return Value{t, nil, flag(t.kind)}
	case t.size <= unsafe.Sizeof(zeroes):
		return at(t, unsafe.Pointer(&zeroes), 0)
	default:
		return at(t, newObject(t), 0)
	}
}

// New returns a pointer to a new zero value of typ.
func New(typ Type) Value {
	if typ == nil {
		panic("reflect: New(nil)")
	}
	return NewAt(typ, newObject(typ.descriptor()))
}

// NewAt returns p as a pointer to typ.
func NewAt(typ Type, p unsafe.Pointer) Value {
	return Value{typ.descriptor().pointer(), p, flag(Pointer)}
}

// Indirect follows v if it is a pointer, and else returns it.
func Indirect(v Value) Value {
	if v.Kind() == Pointer {
		return v.Elem()
	}
	return v
}

// TypeAssert is v.Interface().(T), without the copy that Interface may make.
func TypeAssert[T any](v Value) (T, bool) {
	if v.flag == 0 {
		panic(&ValueError{"reflect.TypeAssert", Invalid})
	}
	if v.flag&readOnly != 0 {
		panic("reflect.TypeAssert: cannot return value obtained from unexported field or method")
	}
	if v.typ == typeOf((*T)(nil)).elem && v.Kind() != Interface && v.flag&indirect != 0 {
		return *(*T)(v.ptr), true
	}
	// Only an interface that is handed back needs a copy of its own, so the test is made on the variable itself.
	shared := v
	shared.flag &^= addressable
	x, ok := shared.boxed().(T)
	if ok && v.flag&addressable != 0 && typeOf((*T)(nil)).elem.Kind() == Interface {
		x = v.boxed().(T)
	}
	return x, ok
}

//go:noinline
func (f flag) wrongKind(method string) *ValueError {
	return &ValueError{"reflect.Value." + method, Kind(f & kindBits)}
}

func (f flag) need(kind Kind, method string) {
	if Kind(f&kindBits) != kind {
		panic(f.wrongKind(method))
	}
}

func (f flag) needExported(method string) {
	if f == 0 {
		panic(f.wrongKind(method))
	}
	if f&readOnly != 0 {
		panic("reflect: reflect.Value." + method + " using value obtained using unexported field")
	}
}

func (f flag) needSettable(method string) {
	if f&(addressable|readOnly) != addressable {
		f.needExported(method)
		panic("reflect: reflect.Value." + method + " using unaddressable value")
	}
}

// word returns the value of a pointer-shaped type.
func (v Value) word() unsafe.Pointer {
	if v.flag&indirect != 0 {
		return *(*unsafe.Pointer)(v.ptr)
	}
	return v.ptr
}

// address returns where the value lies, which may be in v.
func (v *Value) address() unsafe.Pointer {
	if v.flag&indirect != 0 {
		return v.ptr
	}
	return unsafe.Pointer(&v.ptr)
}

// storeAt copies the value to p.
func (v Value) storeAt(p unsafe.Pointer) {
	if v.flag&indirect != 0 {
		move(p, v.ptr, v.typ.size)
	} else {
		*(*unsafe.Pointer)(p) = v.bound().ptr
	}
}

// Kind returns the value's kind, which is Invalid for the zero Value.
func (v Value) Kind() Kind { return Kind(v.flag & kindBits) }

// IsValid reports whether v is not the zero Value.
func (v Value) IsValid() bool { return v.flag != 0 }

// Type returns the value's type.
func (v Value) Type() Type {
	if v.flag == 0 {
		panic(v.wrongKind("Type"))
	}
	return v.typ.lasting()
}

// CanAddr reports whether Addr applies.
func (v Value) CanAddr() bool { return v.flag&addressable != 0 }

// CanSet reports whether v is addressable and was not reached through an unexported field.
func (v Value) CanSet() bool { return v.flag&(addressable|readOnly) == addressable }

// CanInterface reports whether Interface applies.
func (v Value) CanInterface() bool {
	if v.flag == 0 {
		panic(v.wrongKind("CanInterface"))
	}
	return v.flag&readOnly == 0
}

// Interface returns the value in an interface.
func (v Value) Interface() (i any) {
	if v.flag == 0 {
		panic(v.wrongKind("Interface"))
	}
	if v.flag&readOnly != 0 {
		panic("reflect.Value.Interface: cannot return value obtained from unexported field or method")
	}
	return v.boxed()
}

func (v Value) boxed() any {
	p := pair{v.typ, v.ptr}
	switch {
	case v.flag&unbound != 0:
		p.word = v.bind().ptr
	case v.Kind() == Interface:
		return *(*any)(v.ptr)
	case v.typ.pointerShaped:
		p.word = v.word()
	case v.flag&addressable != 0:
		p.word = newObject(v.typ)
		move(p.word, v.ptr, v.typ.size)
	}
	return *(*any)(unsafe.Pointer(&p))
}

// InterfaceData returns the two words of an interface.
//
// Deprecated: The words have no defined meaning.
func (v Value) InterfaceData() [2]uintptr {
	v.need(Interface, "InterfaceData")
	return *(*[2]uintptr)(v.ptr)
}

// Addr returns a pointer to v, which must be addressable.
func (v Value) Addr() Value {
	if v.flag&addressable == 0 {
		panic("reflect.Value.Addr of unaddressable value")
	}
	return Value{v.typ.pointer(), v.ptr, flag(Pointer) | v.flag&readOnly}
}

// UnsafeAddr returns the address of v, which must be addressable.
func (v Value) UnsafeAddr() uintptr {
	if v.flag == 0 {
		panic(v.wrongKind("UnsafeAddr"))
	}
	if v.flag&addressable == 0 {
		panic("reflect.Value.UnsafeAddr of unaddressable value")
	}
	retain(v.ptr)
	return uintptr(v.ptr)
}

// Elem returns what a pointer points to or an interface holds: the zero Value if it is nil.
func (v Value) Elem() Value {
	switch v.Kind() {
	case Pointer:
		if p := v.word(); p != nil {
			return at(v.typ.elem, p, addressable|v.flag&readOnly)
		}
		return Value{}
	case Interface:
		held := ValueOf(*(*any)(v.ptr))
		if held.flag != 0 {
			held.flag |= v.inherited()
		}
		return held
	}
	panic(v.wrongKind("Elem"))
}

// IsNil reports whether a pointer, channel, function, map, slice or interface is nil.
func (v Value) IsNil() bool {
	switch v.Kind() {
	case Pointer, Interface, Slice, Map, Func, Chan, UnsafePointer:
		// Each is nil exactly when its first word is.
		return v.word() == nil && v.flag&unbound == 0
	}
	panic(v.wrongKind("IsNil"))
}

// Pointer is UnsafePointer as an integer.
func (v Value) Pointer() uintptr {
	retain(v.ptr)
	return uintptr(v.target("Pointer"))
}

// UnsafePointer returns where a pointer, channel, map, slice or string points, or a function's code.
func (v Value) UnsafePointer() unsafe.Pointer { return v.target("UnsafePointer") }

func (v Value) target(method string) unsafe.Pointer {
	switch v.Kind() {
	case Pointer, Slice, String, Map, Chan, UnsafePointer:
		return v.word()
	case Func:
		if v.flag&unbound != 0 {
			// The code is the same for any receiver, so none need escape.
			v = Value{v.typ.lasting(), nil, v.flag}.bind()
		}
		pc := rt.FuncPC(v.word())
		return *(*unsafe.Pointer)(unsafe.Pointer(&pc))
	}
	panic(v.wrongKind(method))
}

// Set assigns x to v.
func (v Value) Set(x Value) {
	v.needSettable("Set")
	x.needExported("Set")
	x.assignAt(v.typ, v.ptr, "reflect.Set")
}

// SetZero gives v its type's zero value.
func (v Value) SetZero() {
	v.needSettable("SetZero")
	wipe(v.ptr, v.typ.size)
}

// assignAt assigns v to the variable of type t at p.
func (v Value) assignAt(t *rtype, p unsafe.Pointer, context string) {
	if v.typ != t {
		v.needAssignable(t, context)
		if t.Kind() == Interface {
			*(*any)(p) = v.boxed()
			return
		}
	}
	v.storeAt(p)
}

// assigned returns what v becomes when it is assigned to a variable of type t. It may share v's memory.
func (v Value) assigned(t *rtype, context string) Value {
	if v = v.bound(); v.typ == t {
		return v
	}
	v.needAssignable(t, context)
	if t.Kind() == Interface {
		return v.wrapped(t)
	}
	return Value{t, v.ptr, v.flag}
}

// wrapped returns an interface of type t that holds v.
func (v Value) wrapped(t *rtype) Value {
	held := v.boxed()
	return at(t, unsafe.Pointer(&held), v.inherited())
}

func (v Value) needAssignable(t *rtype, context string) {
	if !isAssignable(v.typ, t) {
		panic(context + ": value of type " + v.typ.String() + " is not assignable to type " + t.String())
	}
}
