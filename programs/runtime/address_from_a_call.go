// An address that reflect gives as a number, converted at once, keeps its object alive through later calls.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"
)

//go:noinline
func fresh(n int) reflect.Value {
	runtime.GC()
	return reflect.ValueOf(&n).Elem()
}

func main() {
	all := [...]unsafe.Pointer{
		unsafe.Pointer(fresh(10).Addr().Pointer()),
		unsafe.Pointer(fresh(20).Addr().Pointer()),
		unsafe.Pointer(fresh(30).Addr().Pointer()),
	}
	for _, p := range all {
		fmt.Println(*(*int)(p))
	}
}
