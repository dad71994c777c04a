// Package reflect inspects and builds types and values at run time.
//
// A Type is the machine's own descriptor. What a descriptor lacks (names, fields, methods) comes from the type
// checker through natives, once for each type.
package reflect

import "strconv"

// A Kind is the family that a type belongs to.
type Kind uint

const (
	Invalid Kind = iota
	Bool
	Int
	Int8
	Int16
	Int32
	Int64
	Uint
	Uint8
	Uint16
	Uint32
	Uint64
	Uintptr
	Float32
	Float64
	Complex64
	Complex128
	Array
	Chan
	Func
	Interface
	Map
	Pointer
	Slice
	String
	Struct
	UnsafePointer
)

// Ptr is an older name for Pointer.
const Ptr = Pointer

var kindNames = [...]string{
	"invalid", "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
	"uintptr", "float32", "float64", "complex64", "complex128", "array", "chan", "func", "interface", "map", "ptr",
	"slice", "string", "struct", "unsafe.Pointer",
}

func (k Kind) String() string {
	if k > UnsafePointer {
		return "kind" + strconv.Itoa(int(k))
	}
	return kindNames[k]
}

func (k Kind) isSigned() bool   { return Int <= k && k <= Int64 }
func (k Kind) isUnsigned() bool { return Uint <= k && k <= Uintptr }
func (k Kind) isInteger() bool  { return Int <= k && k <= Uintptr }
func (k Kind) isFloat() bool    { return k == Float32 || k == Float64 }
func (k Kind) isComplex() bool  { return k == Complex64 || k == Complex128 }

// ChanDir is the direction of a channel type.
type ChanDir int

const (
	RecvDir ChanDir = 1 << iota
	SendDir
	BothDir = RecvDir | SendDir
)

func (d ChanDir) String() string {
	switch d {
	case RecvDir:
		return "<-chan"
	case SendDir:
		return "chan<-"
	case BothDir:
		return "chan"
	}
	return "ChanDir" + strconv.Itoa(int(d))
}

// A ValueError is the panic of a Value's method that doesn't apply to its kind.
type ValueError struct {
	Method string
	Kind   Kind
}

func (e *ValueError) Error() string {
	kind := "zero"
	if e.Kind != Invalid {
		kind = e.Kind.String()
	}
	return "reflect: call of " + e.Method + " on " + kind + " Value"
}

// SliceHeader is the layout of a slice.
//
// Deprecated: Use unsafe.Slice or unsafe.SliceData.
type SliceHeader struct {
	Data uintptr
	Len  int
	Cap  int
}

// StringHeader is the layout of a string.
//
// Deprecated: Use unsafe.String or unsafe.StringData.
type StringHeader struct {
	Data uintptr
	Len  int
}
