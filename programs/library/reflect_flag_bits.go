// Debug printers lift reflect's ban on unexported fields by editing a Value's flag word.
package main

import (
	"fmt"
	"reflect"
	"unsafe"
)

type inner int

type secret struct {
	Open   int
	hidden string
	inner
}

func flags(v *reflect.Value) *uintptr {
	field, _ := reflect.TypeFor[reflect.Value]().FieldByName("flag")
	return (*uintptr)(unsafe.Add(unsafe.Pointer(v), field.Offset))
}

func main() {
	s := secret{1, "two", 3}
	for _, whole := range []reflect.Value{reflect.ValueOf(s), reflect.ValueOf(&s).Elem()} {
		for i := range whole.NumField() {
			field := whole.Field(i)
			fmt.Printf("%09b %v ", *flags(&field), field)
			*flags(&field) &^= 3 << 5
			*flags(&field) |= 1 << 8
			fmt.Println(field.Interface(), field.Addr().Type())
		}
	}
}
