package reflect

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

// These natives intern a type, so one that the program also spells out is the same Type.

//go:noescape
func pointerType(elem *rtype) *rtype

//go:noescape
func sliceType(elem *rtype) *rtype

//go:noescape
func arrayType(elem *rtype, length int) *rtype

//go:noescape
func mapType(key, elem *rtype) *rtype

//go:noescape
func chanType(dir ChanDir, elem *rtype) *rtype

//go:noescape
func funcType(in, out []*rtype, variadic bool) *rtype

//go:noescape
func structType(fields []field) *rtype

const (
	maxTypeSize    = 1<<64 - 1
	maxChanElement = 1<<16 - 1
	maxFuncOfTypes = 128
)

// PointerTo returns the type *t.
func PointerTo(t Type) Type { return t.descriptor().pointer() }

// PtrTo is an older name for PointerTo.
//
// Deprecated: Use PointerTo.
func PtrTo(t Type) Type { return PointerTo(t) }

// SliceOf returns the type []t.
func SliceOf(t Type) Type { return sliceType(t.descriptor()) }

// ArrayOf returns the type [length]elem.
func ArrayOf(length int, elem Type) Type {
	if length < 0 {
		panic("reflect: negative length passed to ArrayOf")
	}
	if size := elem.Size(); size > 0 && uintptr(length) > maxTypeSize/size {
		panic("reflect.ArrayOf: array size would exceed virtual address space")
	}
	return arrayType(elem.descriptor(), length)
}

// MapOf returns the type map[key]elem.
func MapOf(key, elem Type) Type {
	if !key.Comparable() {
		panic("reflect.MapOf: invalid key type " + key.String())
	}
	return mapType(key.descriptor(), elem.descriptor())
}

// ChanOf returns the type of a channel of t.
func ChanOf(dir ChanDir, t Type) Type {
	if t.Size() > maxChanElement {
		panic("reflect.ChanOf: element size too large")
	}
	if dir < RecvDir || dir > BothDir {
		panic("reflect.ChanOf: invalid dir")
	}
	return chanType(dir, t.descriptor())
}

// FuncOf returns the function type with these parameters and results.
func FuncOf(in, out []Type, variadic bool) Type {
	if variadic && (len(in) == 0 || in[len(in)-1].Kind() != Slice) {
		panic("reflect.FuncOf: last arg of variadic func must be slice")
	}
	if len(in)+len(out) > maxFuncOfTypes {
		panic("reflect.FuncOf: too many arguments")
	}
	return funcType(descriptors(in), descriptors(out), variadic)
}

func descriptors(types []Type) []*rtype {
	list := make([]*rtype, len(types))
	for i, t := range types {
		list[i] = t.descriptor()
	}
	return list
}

// StructOf returns the struct type with these fields, whose Offset and Index it ignores.
func StructOf(fields []StructField) Type {
	list := make([]field, len(fields))
	names := make(map[string]bool, len(fields))
	pkgPath, size, align := "", uintptr(0), uintptr(1)
	for i, f := range fields {
		if problem := fieldProblem(f, i); problem != "" {
			panic("reflect.StructOf: " + problem)
		}
		if names[f.Name] && f.Name != "_" {
			panic("reflect.StructOf: duplicate field " + f.Name)
		}
		names[f.Name] = true
		if pkgPath == "" {
			pkgPath = f.PkgPath
		} else if f.PkgPath != "" && f.PkgPath != pkgPath {
			panic("reflect.Struct: fields with different PkgPath " + pkgPath + " and " + f.PkgPath)
		}
		t := f.Type.descriptor()
		size, align = structEnd(size, uintptr(t.align), t.size), max(align, uintptr(t.align))
		list[i] = field{name: f.Name, pkgPath: f.PkgPath, tag: f.Tag, typ: t, embedded: f.Anonymous}
	}
	if size > 0 && list[len(list)-1].typ.size == 0 {
		size = structEnd(size, 1, 1)
	}
	structEnd(size, align, 0)
	return structType(list)
}

// structEnd returns where a field of the given alignment and size ends, if it comes after offset.
func structEnd(offset, align, size uintptr) uintptr {
	start := (offset + align - 1) &^ (align - 1)
	if start < offset || start+size < start {
		panic("reflect.StructOf: struct size would exceed virtual address space")
	}
	return start + size
}

func fieldProblem(f StructField, index int) string {
	first, _ := utf8.DecodeRuneInString(f.Name)
	switch {
	case f.Name == "":
		return "field " + strconv.Itoa(index) + " has no name"
	case !isIdentifier(f.Name):
		return "field " + strconv.Itoa(index) + " has invalid name"
	case f.Type == nil:
		return "field " + strconv.Itoa(index) + " has no type"
	case f.Anonymous && f.PkgPath != "":
		return `field "` + f.Name + `" is anonymous but has PkgPath set`
	case f.PkgPath == "" && (first == '_' || 'a' <= first && first <= 'z'):
		return `field "` + f.Name + `" is unexported but missing PkgPath`
	case f.Anonymous && f.Type.Kind() == Pointer && (f.Type.Elem().Kind() == Pointer || f.Type.Elem().Kind() == Interface):
		return "illegal embedded field type " + f.Type.String()
	}
	return ""
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return true
}
