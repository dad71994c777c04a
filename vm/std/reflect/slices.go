package reflect

import (
	"internal/rt"
	"unsafe"
)

// makeSlice panics as make does.
//
//go:noescape
func makeSlice(elem *rtype, len, cap int) unsafe.Pointer

// growSlice moves s to an array with room for the given length, as append would. Its length stays.
//
//go:noescape
func growSlice(elem *rtype, s *span, length int)

func element(data unsafe.Pointer, elem *rtype, i int) unsafe.Pointer {
	return unsafe.Add(data, uintptr(i)*elem.size)
}

func sliceValue(t *rtype, s span, more flag) Value { return at(t, unsafe.Pointer(&s), more) }

// MakeSlice is make for a slice type.
func MakeSlice(typ Type, len, cap int) Value {
	t := typ.descriptor()
	switch {
	case t.Kind() != Slice:
		panic("reflect.MakeSlice of non-slice type")
	case len < 0:
		panic("reflect.MakeSlice: negative len")
	case cap < 0:
		panic("reflect.MakeSlice: negative cap")
	case len > cap:
		panic("reflect.MakeSlice: len > cap")
	}
	return sliceValue(t, span{makeSlice(t.elem, len, cap), len, cap}, 0)
}

// SliceAt is unsafe.Slice for elements of type typ.
func SliceAt(typ Type, p unsafe.Pointer, n int) Value {
	// This refuses what unsafe.Slice refuses, with the same panics.
	_ = unsafe.Slice((*byte)(p), n)
	if size := typ.Size(); size > 0 && n > 0 && uintptr(n) > -uintptr(p)/size {
		tooLong := -1
		_ = unsafe.Slice((*byte)(p), tooLong)
	}
	return sliceValue(sliceType(typ.descriptor()), span{p, n, n}, 0)
}

// Len is len of an array, a pointer to one, a slice, string, map or channel.
func (v Value) Len() int {
	switch v.Kind() {
	case Slice:
		return (*span)(v.ptr).len
	case String:
		return len(*(*string)(v.ptr))
	case Map:
		return mapLen(v.word())
	case Chan:
		return len(v.anyChannel())
	}
	return v.arrayLen("Len")
}

// Cap is cap of an array, a pointer to one, a slice or a channel.
func (v Value) Cap() int {
	switch v.Kind() {
	case Slice:
		return (*span)(v.ptr).cap
	case Chan:
		return cap(v.anyChannel())
	}
	return v.arrayLen("Cap")
}

//go:noinline
func (v Value) arrayLen(method string) int {
	if v.Kind() != Pointer {
		v.need(Array, method)
		return v.typ.length
	}
	if v.typ.elem.Kind() != Array {
		panic("reflect: call of reflect.Value." + method + " on ptr to non-array Value")
	}
	return v.typ.elem.length
}

// Index returns an element of an array or slice, or a byte of a string.
func (v Value) Index(i int) Value {
	switch v.Kind() {
	case Slice:
		s := (*span)(v.ptr)
		if uint(i) >= uint(s.len) {
			panic("reflect: slice index out of range")
		}
		return at(v.typ.elem, element(s.data, v.typ.elem, i), addressable|v.inherited())
	case Array:
		if uint(i) >= uint(v.typ.length) {
			panic("reflect: array index out of range")
		}
		flags := v.flag&(indirect|addressable) | v.inherited() | flag(v.typ.elem.kind)
		return Value{v.typ.elem, element(v.ptr, v.typ.elem, i), flags}
	case String:
		s := *(*string)(v.ptr)
		if uint(i) >= uint(len(s)) {
			panic("reflect: string index out of range")
		}
		return at(typeOf(byte(0)), unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i), v.inherited())
	}
	panic(v.wrongKind("Index"))
}

// Slice is v[i:j] for an addressable array, a slice or a string.
func (v Value) Slice(i, j int) Value {
	if v.Kind() == String {
		s := *(*string)(v.ptr)
		if i < 0 || i > j || j > len(s) {
			panic("reflect.Value.Slice: string slice index out of bounds")
		}
		part := s[i:j]
		return Value{v.typ, unsafe.Pointer(&part), v.flag}
	}
	t, s := v.sliceable("Slice")
	return sliceValue(t, s.cut(t.elem, i, j, s.cap, "Slice"), v.inherited())
}

// Slice3 is v[i:j:k] for an addressable array or a slice.
func (v Value) Slice3(i, j, k int) Value {
	t, s := v.sliceable("Slice3")
	return sliceValue(t, s.cut(t.elem, i, j, k, "Slice3"), v.inherited())
}

// sliceable returns v[:] and its type.
func (v Value) sliceable(method string) (*rtype, span) {
	if v.Kind() == Slice {
		return v.typ, *(*span)(v.ptr)
	}
	v.need(Array, method)
	if v.flag&addressable == 0 {
		panic("reflect.Value." + method + ": slice of unaddressable array")
	}
	return sliceType(v.typ.elem), span{v.ptr, v.typ.length, v.typ.length}
}

func (s span) cut(elem *rtype, i, j, k int, method string) span {
	if i < 0 || i > j || j > k || k > s.cap {
		panic("reflect.Value." + method + ": slice index out of bounds")
	}
	// An empty tail must not point at the next object.
	if i < k {
		s.data = element(s.data, elem, i)
	}
	return span{s.data, j - i, k - i}
}

// Bytes returns the bytes of a slice or of an addressable array, without copying them.
func (v Value) Bytes() []byte {
	if v.Kind() == Slice {
		if v.typ.elem.Kind() != Uint8 {
			panic("reflect.Value.Bytes of non-byte slice")
		}
		return *(*[]byte)(v.ptr)
	}
	v.need(Array, "Bytes")
	if v.typ.elem.Kind() != Uint8 {
		panic("reflect.Value.Bytes of non-byte array")
	}
	if v.flag&addressable == 0 {
		panic("reflect.Value.Bytes of unaddressable byte array")
	}
	return unsafe.Slice((*byte)(v.ptr), v.typ.length)
}

// SetBytes sets a slice of bytes.
func (v Value) SetBytes(x []byte) {
	v.needSet(v.Kind() == Slice, "SetBytes")
	if v.typ.elem.Kind() != Uint8 {
		panic("reflect.Value.SetBytes of non-byte slice")
	}
	*(*[]byte)(v.ptr) = x
}

// SetLen sets a slice's length, within its capacity.
func (v Value) SetLen(n int) {
	v.needSet(v.Kind() == Slice, "SetLen")
	s := (*span)(v.ptr)
	if n < 0 || n > s.cap {
		panic("reflect: slice length out of range in SetLen")
	}
	s.len = n
}

// SetCap lowers a slice's capacity, at most to its length.
func (v Value) SetCap(n int) {
	v.needSet(v.Kind() == Slice, "SetCap")
	s := (*span)(v.ptr)
	if n < s.len || n > s.cap {
		panic("reflect: slice capacity out of range in SetCap")
	}
	s.cap = n
}

// Grow makes room in a slice for n more elements.
func (v Value) Grow(n int) {
	v.needSet(v.Kind() == Slice, "Grow")
	(*span)(v.ptr).reserve(v.typ.elem, n)
}

func (s *span) reserve(elem *rtype, n int) {
	switch {
	case n < 0:
		panic("reflect.Value.Grow: negative len")
	case s.len+n < 0:
		panic("reflect.Value.Grow: slice overflow")
	case s.len+n > s.cap:
		growSlice(elem, s, s.len+n)
	}
}

// lengthened returns the slice v with n more elements, and the address of the first of them.
func (v Value) lengthened(n int) (Value, unsafe.Pointer) {
	v.needExported("extendSlice")
	s := *(*span)(v.ptr)
	s.reserve(v.typ.elem, n)
	s.len += n
	if n == 0 {
		return sliceValue(v.typ, s, 0), nil
	}
	return sliceValue(v.typ, s, 0), element(s.data, v.typ.elem, s.len-n)
}

func (f flag) needSliceFor(function string) {
	if kind := Kind(f & kindBits); kind != Slice {
		panic(&ValueError{function, kind})
	}
}

// Append is append(s, x...).
func Append(s Value, x ...Value) Value {
	s.needSliceFor("reflect.Append")
	s, added := s.lengthened(len(x))
	for i, item := range x {
		at(s.typ.elem, element(added, s.typ.elem, i), addressable).Set(item)
	}
	return s
}

// AppendSlice is append(s, t...).
func AppendSlice(s, t Value) Value {
	s.needSliceFor("reflect.AppendSlice")
	t.needSliceFor("reflect.AppendSlice")
	needSameElements(s.typ, t.typ, "reflect.AppendSlice")
	t.needExported("AppendSlice")
	items := *(*span)(t.ptr)
	retain(items.data)
	s, added := s.lengthened(items.len)
	// Go slices out the part that it copies to.
	rt.Match(int(unsafe.Sizeof(items)))
	move(added, items.data, uintptr(items.len)*s.typ.elem.size)
	return s
}

func needSameElements(s, t *rtype, function string) {
	if s.elem != t.elem {
		panic(function + ": " + s.elem.String() + " != " + t.elem.String())
	}
}

// Copy is copy for arrays and slices, or from a string to bytes.
func Copy(dst, src Value) int {
	if dst.Kind() == Array {
		dst.needSettable("Copy")
	} else {
		dst.needSliceFor("reflect.Copy")
	}
	dst.needExported("Copy")
	if src.Kind() != String || dst.typ.elem.Kind() != Uint8 {
		if src.Kind() != Array {
			src.needSliceFor("reflect.Copy")
		}
		needSameElements(dst.typ, src.typ, "reflect.Copy")
	}
	src.needExported("Copy")
	retain(src.ptr)
	n := min(dst.Len(), src.Len())
	move(dst.firstElement(), src.firstElement(), uintptr(n)*dst.typ.elem.size)
	return n
}

func (v *Value) firstElement() unsafe.Pointer {
	if v.Kind() == Array {
		return v.address()
	}
	return v.word()
}

// Clear is clear for a map or a slice.
func (v Value) Clear() {
	if v.Kind() == Map {
		mapClear(v.typ, v.word())
		return
	}
	v.need(Slice, "Clear")
	s := (*span)(v.ptr)
	wipe(s.data, uintptr(s.len)*v.typ.elem.size)
}

//go:noescape
func swap(a, b unsafe.Pointer, size uintptr)

// Swapper returns a function that swaps two elements of slice.
//
// The precise analysis counts on all that it allocates dying with that function.
func Swapper(slice any) func(i, j int) {
	v := ValueOf(slice)
	v.needSliceFor("Swapper")
	s, elem := *(*span)(v.ptr), v.typ.elem
	if s.len <= 1 {
		return [...]func(i, j int){swapInEmpty, swapInSingle}[s.len]
	}
	// Go makes a spare element, unless it has a way of its own for the type. So must we, for the counts to agree.
	if size := elem.size; elem.Kind() != String && (size > 8 || size&(size-1) != 0) {
		newObject(elem)
	}
	// Pointers may pass as integers here, since no collection falls within a swap.
	switch elem.size {
	case 8:
		words := *(*[]uint64)(v.ptr)
		return func(i, j int) { words[i], words[j] = words[j], words[i] }
	case 16:
		pairs := *(*[]struct{ a, b uint64 })(v.ptr)
		return func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] }
	}
	return func(i, j int) {
		if uint(i) >= uint(s.len) || uint(j) >= uint(s.len) {
			panic("reflect: slice index out of range")
		}
		swap(element(s.data, elem, i), element(s.data, elem, j), elem.size)
	}
}

func swapInEmpty(i, j int) { panic("reflect: slice index out of range") }

func swapInSingle(i, j int) {
	if i != 0 || j != 0 {
		swapInEmpty(i, j)
	}
}
