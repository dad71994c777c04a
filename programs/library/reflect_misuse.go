// Every method of Value on every kind of value, settable, plain and unexported: the result, or the panic's text.
// Each line is a checksum of one method's outcomes; any argument prints the outcomes themselves.
package main

import (
	"fmt"
	"os"
	. "reflect"
	"strings"
	"unsafe"
)

type number int16

func (n number) Double() number { return 2 * n }

type holder[T any] struct{ Open, closed T }

func views[T any](x T) []Value {
	h := ValueOf(&holder[T]{x, x}).Elem()
	return []Value{h.Field(0), ValueOf(x), h.Field(1)}
}

func subjects() []Value {
	ready := make(chan int, 8)
	for i := range 4 {
		ready <- i
	}
	all := []Value{{}}
	for _, group := range [][]Value{
		views(true), views(number(-3)), views(uint8(200)), views(float32(1.5)), views(2i), views("text"),
		views([]int{1, 2, 3}[:2]), views([]byte{'a', 'b'}), views([2]byte{4, 5}), views((*[2]int)(nil)), views((*int)(nil)),
		views(map[int]int{1: 2}), views(map[int]int(nil)), views(ready), views(struct{ X, y int }{1, 2}),
		views[any](7), views[error](nil), views((func(int))(nil)), views(unsafe.Pointer(nil)),
	} {
		all = append(all, group...)
	}
	return all
}

var skipped = " Recv Send Pointer UnsafePointer UnsafeAddr InterfaceData MapRange SetIterKey SetIterValue FieldByNameFunc "

var arguments = []any{1, int64(300), uint64(300), 1e300, 3i, true, "X", []byte("z"), []int{0}, unsafe.Pointer(nil), ValueOf(1), []Value{}}

func argument(t Type) Value {
	for _, x := range arguments {
		if TypeOf(x) == t {
			return ValueOf(x)
		}
	}
	return ValueOf(TypeFor[string]())
}

func show(v Value) string {
	if inner, ok := v.Interface().(Value); ok {
		if v = inner; !v.IsValid() {
			return "invalid"
		}
	}
	if v.Kind() == Interface && !v.IsNil() {
		v = v.Elem()
	}
	switch v.Kind() {
	case Func, Chan, Pointer:
		return v.Type().String()
	}
	return fmt.Sprint(v, v.CanSet(), v.CanInterface())
}

func outcome(m Method, v Value) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint("panic: ", cause)
		}
	}()
	in := []Value{ValueOf(v)}
	for i := 1; i < m.Type.NumIn(); i++ {
		in = append(in, argument(m.Type.In(i)))
	}
	for _, result := range m.Func.Call(in) {
		text += show(result) + "; "
	}
	return text + show(in[0])
}

func main() {
	for m := range TypeFor[Value]().Methods() {
		if strings.Contains(skipped, " "+m.Name+" ") {
			continue
		}
		sum := uint32(0)
		for i, v := range subjects() {
			text := outcome(m, v)
			if len(os.Args) > 1 {
				fmt.Println(m.Name, i, v.Kind(), text)
			}
			for j := range len(text) {
				sum = sum*31 + uint32(text[j])
			}
		}
		fmt.Printf("%08x %s\n", sum, m.Name)
	}
}
