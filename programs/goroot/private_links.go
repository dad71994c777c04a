// Links into reflect and the runtime, declared as libraries declare them.
package main

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"unsafe"
)

type header struct {
	data     unsafe.Pointer
	len, cap int
}

type iterator struct {
	key, value unsafe.Pointer
	_          [6]unsafe.Pointer
	_          [4]uintptr
}

//go:linkname newValue reflect.unsafe_New
func newValue(typ unsafe.Pointer) unsafe.Pointer

//go:linkname newArray reflect.unsafe_NewArray
func newArray(typ unsafe.Pointer, n int) unsafe.Pointer

//go:linkname move reflect.typedmemmove
func move(typ, to, from unsafe.Pointer)

//go:linkname wipe reflect.typedmemclr
func wipe(typ, p unsafe.Pointer)

//go:linkname copySlice reflect.typedslicecopy
func copySlice(elem unsafe.Pointer, to, from header) int

//go:linkname makeMap reflect.makemap
func makeMap(typ unsafe.Pointer, hint int) unsafe.Pointer

//go:linkname store reflect.mapassign
func store(typ, m, key, value unsafe.Pointer)

//go:linkname find reflect.mapaccess
func find(typ, m, key unsafe.Pointer) unsafe.Pointer

//go:linkname count reflect.maplen
func count(m unsafe.Pointer) int

//go:linkname first reflect.mapiterinit
func first(typ, m unsafe.Pointer, it *iterator)

//go:linkname next reflect.mapiternext
func next(it *iterator)

//go:linkname convert reflect.ifaceE2I
func convert(typ unsafe.Pointer, from any, to unsafe.Pointer)

//go:linkname auxiliaryVector runtime.getAuxv
func auxiliaryVector() []uintptr

func descriptor[T any]() unsafe.Pointer {
	typ := reflect.TypeFor[T]()
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&typ))[1]
}

//go:noinline
func boxed(n int) **int {
	pointer, box := &n, newValue(descriptor[*int]())
	move(descriptor[*int](), box, unsafe.Pointer(&pointer))
	return (**int)(box)
}

func main() {
	box := boxed(7)
	runtime.GC()
	fmt.Println(**box, **boxed(8), **box)
	wipe(descriptor[*int](), unsafe.Pointer(box))
	fmt.Println(*box)

	words, room := []string{"a", "b", "c"}, newArray(descriptor[string](), 2)
	copied := copySlice(descriptor[string](), header{room, 2, 2}, *(*header)(unsafe.Pointer(&words)))
	fmt.Println(copied, unsafe.Slice((*string)(room), 2))

	typ := descriptor[map[string]int]()
	m := makeMap(typ, 0)
	for i := range 20 {
		key := fmt.Sprint("key", i)
		store(typ, m, unsafe.Pointer(&key), unsafe.Pointer(&i))
	}
	present, absent := "key12", "key20"
	fmt.Println(count(m), *(*int)(find(typ, m, unsafe.Pointer(&present))), find(typ, m, unsafe.Pointer(&absent)))
	var it iterator
	sum := 0
	for first(typ, m, &it); it.key != nil; next(&it) {
		sum += len(*(*string)(it.key)) + *(*int)(it.value)
	}
	fmt.Println(sum)

	var err error
	convert(descriptor[error](), os.ErrClosed, unsafe.Pointer(&err))
	fmt.Println(err)

	const pageSizeTag = 6
	for pairs := auxiliaryVector(); len(pairs) > 0; pairs = pairs[2:] {
		if pairs[0] == pageSizeTag {
			fmt.Println(int(pairs[1]) == os.Getpagesize())
		}
	}
}
