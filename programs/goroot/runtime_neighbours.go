// Go's iter, unique, maphash and reflect keep what they are given alive, and links into the runtime work.
package main

import (
	"fmt"
	"hash/maphash"
	"iter"
	"reflect"
	"runtime"
	"unique"
	"unsafe"
)

//go:linkname memhash runtime.memhash
func memhash(p unsafe.Pointer, seed, size uintptr) uintptr

//go:linkname memmove runtime.memmove
func memmove(to, from unsafe.Pointer, size uintptr)

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

type entry struct {
	name  string
	count *int
}

func (e entry) Total(more int) int { return *e.count + more }

//go:noinline
func intern(n int) unique.Handle[entry] {
	name := []byte("name")
	defer clear(name)
	return unique.Make(entry{unsafe.String(&name[0], len(name)), &n})
}

//go:noinline
func method(n int) reflect.Value { return reflect.ValueOf(entry{count: &n}).Method(0) }

func pull(seq iter.Seq[int]) {
	defer func() { fmt.Println("recovered", recover(), runtime.NumGoroutine()) }()
	next, stop := iter.Pull(seq)
	defer stop()
	fmt.Println(next())
	fmt.Println(next())
}

func main() {
	handle, total := intern(7), method(40)
	intern(8)
	runtime.GC()
	fmt.Println(handle.Value().name, *handle.Value().count, unique.Make(handle.Value()) == handle)
	var stored func(int) int
	reflect.ValueOf(&stored).Elem().Set(total)
	fmt.Println(total.Call([]reflect.Value{reflect.ValueOf(1)})[0], total.Interface().(func(int) int)(2), stored(3), total.IsNil())

	pull(func(yield func(int) bool) { _ = yield(1) && yield(2) && yield(3) })
	pull(func(yield func(int) bool) { yield(1); panic("in the iterator") })

	seed := maphash.MakeSeed()
	var h maphash.Hash
	h.SetSeed(seed)
	h.WriteString("te")
	h.WriteString("xt")
	fmt.Println(h.Sum64() == maphash.String(seed, "text"), maphash.Comparable[any](seed, 1) == maphash.Comparable[any](seed, 1))

	a, b := [2]int{1, 2}, [2]int{}
	procPin()
	memmove(unsafe.Pointer(&b), unsafe.Pointer(&a), 16)
	procUnpin()
	fmt.Println(b, memhash(unsafe.Pointer(&a), 1, 16) == memhash(unsafe.Pointer(&b), 1, 16))
}
