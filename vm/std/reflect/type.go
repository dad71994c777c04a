package reflect

import (
	"internal/rt"
	"iter"
	"math"
	"unsafe"
)

// A Type stands for a Go type. Two are equal exactly when the types are identical.
// A method that doesn't apply to the type's kind panics.
type Type interface {
	Align() int
	FieldAlign() int
	Method(int) Method
	Methods() iter.Seq[Method]
	MethodByName(string) (Method, bool)
	NumMethod() int
	Name() string
	PkgPath() string
	Size() uintptr
	String() string
	Kind() Kind
	Implements(u Type) bool
	AssignableTo(u Type) bool
	ConvertibleTo(u Type) bool
	Comparable() bool
	Bits() int
	ChanDir() ChanDir
	IsVariadic() bool
	Elem() Type
	Field(i int) StructField
	Fields() iter.Seq[StructField]
	FieldByIndex(index []int) StructField
	FieldByName(name string) (StructField, bool)
	FieldByNameFunc(match func(string) bool) (StructField, bool)
	In(i int) Type
	Ins() iter.Seq[Type]
	Key() Type
	Len() int
	NumField() int
	NumIn() int
	NumOut() int
	Out(i int) Type
	Outs() iter.Seq[Type]
	OverflowComplex(x complex128) bool
	OverflowFloat(x float64) bool
	OverflowInt(x int64) bool
	OverflowUint(x uint64) bool
	CanSeq() bool
	CanSeq2() bool

	descriptor() *rtype
}

// A Method is one member of a method set.
type Method struct {
	Name    string
	PkgPath string // empty if the name is exported
	Type    Type
	Func    Value // takes the receiver first; zero for a method of an interface
	Index   int
}

// IsExported reports whether the method's name is exported.
func (m Method) IsExported() bool { return m.PkgPath == "" }

// TypeOf returns the dynamic type of i, or nil if i is nil.
func TypeOf(i any) Type {
	if i == nil {
		return nil
	}
	return typeOf(i)
}

// TypeFor returns the Type of T.
func TypeFor[T any]() Type { return typeOf((*T)(nil)).elem }

// typeOf goes by way of an integer, since a descriptor is static and keeps nothing of i alive.
func typeOf(i any) *rtype {
	address := *(*uintptr)(unsafe.Pointer(&i))
	return *(**rtype)(unsafe.Pointer(&address))
}

func (t *rtype) descriptor() *rtype { return t }

func (t *rtype) Align() int       { return int(t.align) }
func (t *rtype) FieldAlign() int  { return int(t.align) }
func (t *rtype) Size() uintptr    { return t.size }
func (t *rtype) Kind() Kind       { return Kind(t.kind) }
func (t *rtype) Comparable() bool { return t.comparable }
func (t *rtype) String() string   { return t.details().text }
func (t *rtype) Name() string     { return t.details().name }
func (t *rtype) PkgPath() string  { return t.details().pkgPath }
func (t *rtype) NumMethod() int   { return len(t.methods()) }

// need panics unless the type is of a kind that the named method applies to.
func (t *rtype) need(applies bool, method, kind string) {
	if !applies {
		panic("reflect: " + method + " of non-" + kind + " type " + t.String())
	}
}

func (t *rtype) Bits() int {
	if t.Kind() < Int || t.Kind() > Complex128 {
		panic("reflect: Bits of non-arithmetic Type " + t.String())
	}
	return int(t.size) * 8
}

func (t *rtype) Elem() Type {
	if t.elem == nil {
		panic("reflect: Elem of invalid type " + t.String())
	}
	return t.elem
}

func (t *rtype) Key() Type {
	t.need(t.Kind() == Map, "Key", "map")
	return t.key
}

func (t *rtype) Len() int {
	t.need(t.Kind() == Array, "Len", "array")
	return t.length
}

func (t *rtype) ChanDir() ChanDir {
	t.need(t.Kind() == Chan, "ChanDir", "chan")
	return t.details().dir
}

func (t *rtype) signature(method string) *details {
	t.need(t.Kind() == Func, method, "func")
	return t.details()
}

func (t *rtype) IsVariadic() bool { return t.signature("IsVariadic").variadic }
func (t *rtype) NumIn() int       { return len(t.signature("NumIn").in) }
func (t *rtype) NumOut() int      { return len(t.signature("NumOut").out) }
func (t *rtype) In(i int) Type    { return t.signature("In").in[i] }
func (t *rtype) Out(i int) Type   { return t.signature("Out").out[i] }

func (t *rtype) Ins() iter.Seq[Type]  { return counted(len(t.signature("Ins").in), t.In) }
func (t *rtype) Outs() iter.Seq[Type] { return counted(len(t.signature("Outs").out), t.Out) }

func (t *rtype) Methods() iter.Seq[Method] { return counted(t.NumMethod(), t.Method) }

func (t *rtype) Method(i int) Method {
	inRange := uint(i) < uint(t.NumMethod())
	if t.Kind() == Interface {
		if !inRange {
			return Method{}
		}
		m := &t.methods()[i]
		return Method{Name: m.name, PkgPath: m.pkgPath, Type: m.bound, Index: i}
	}
	if !inRange {
		panic("reflect: Method index out of range")
	}
	m := t.callable(i)
	// Go builds the method's type anew, from lists that fit in its frame if they are short, and makes a func value.
	for _, count := range [...]int{m.unbound.NumIn(), m.unbound.NumOut()} {
		if count > 2 {
			rt.Match(16 * count)
		}
	}
	rt.Match(128)
	rt.Match(8)
	return Method{Name: m.name, Type: m.unbound, Func: Value{m.unbound, m.fn, flag(Func)}, Index: i}
}

func (t *rtype) MethodByName(name string) (Method, bool) {
	if i := t.methodIndex(name); i >= 0 {
		return t.Method(i), true
	}
	return Method{}, false
}

func otherType(u Type, method string) *rtype {
	if u == nil {
		panic("reflect: nil type passed to Type." + method)
	}
	return u.descriptor()
}

func (t *rtype) Implements(u Type) bool {
	wanted := otherType(u, "Implements")
	if wanted.Kind() != Interface {
		panic("reflect: non-interface type passed to Type.Implements")
	}
	return isAssignable(t, wanted)
}

func (t *rtype) AssignableTo(u Type) bool { return isAssignable(t, otherType(u, "AssignableTo")) }

func (t *rtype) ConvertibleTo(u Type) bool { return t.convertibleTo(otherType(u, "ConvertibleTo")) }

// convertibleTo is the language's rule, without what package unsafe adds to it, and without the conversions between
// strings and slices of a defined element type, which Go's reflect lacks too.
func (t *rtype) convertibleTo(u *rtype) bool {
	if (t.Kind() == UnsafePointer) != (u.Kind() == UnsafePointer) && u.Kind() != Interface {
		return false
	}
	if t.Kind() == String && u.Kind() == Slice && !u.elem.unnamed || t.Kind() == Slice && u.Kind() == String && !t.elem.unnamed {
		return false
	}
	return isConvertible(t, u)
}

func (t *rtype) OverflowInt(x int64) bool {
	t.need(t.Kind().isSigned(), "OverflowInt", "int")
	spare := 64 - 8*t.size
	return x<<spare>>spare != x
}

func (t *rtype) OverflowUint(x uint64) bool {
	t.need(t.Kind().isUnsigned(), "OverflowUint", "uint")
	return x>>(8*t.size) != 0
}

func (t *rtype) OverflowFloat(x float64) bool {
	t.need(t.Kind().isFloat(), "OverflowFloat", "float")
	return t.Kind() == Float32 && exceedsFloat32(x)
}

func (t *rtype) OverflowComplex(x complex128) bool {
	t.need(t.Kind().isComplex(), "OverflowComplex", "complex")
	return t.Kind() == Complex64 && (exceedsFloat32(real(x)) || exceedsFloat32(imag(x)))
}

// exceedsFloat32 is false for infinities and NaN, which every float type has.
func exceedsFloat32(x float64) bool {
	magnitude := max(x, -x)
	return magnitude > math.MaxFloat32 && magnitude <= math.MaxFloat64
}
