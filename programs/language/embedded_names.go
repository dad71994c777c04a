// How a struct's type is spelt when a field is embedded through an alias or with type arguments.
package main

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
)

type pair[A, B any] struct {
	L A
	R B
}
type Pair[A any] struct{ L A }
type plain struct{}
type Plain struct{}

type (
	named[V any] = pair[string, V]
	Named[V any] = Pair[V]
	list[V any]  = []V
	Int          = int
	other        = plain
	Mutex        = sync.Mutex
	Lock         = sync.Mutex
)

type box[T any] struct{}

func show[T any]() {
	t := reflect.TypeFor[T]()
	fmt.Printf("%s: %v | %T\n", t.Field(0).Name, t, box[T]{})
}

func inGeneric[T any]() {
	show[struct{ named[T] }]()
	type local struct{}
	show[struct{ local }]()
}

func main() {
	show[struct{ named[int] }]()
	show[struct{ *named[int] }]()
	show[struct{ Named[int] }]()
	show[struct{ pair[int, int] }]()
	show[struct{ Pair[int] }]()
	show[struct{ list[int] }]()
	show[struct{ atomic.Pointer[int] }]()
	show[struct{ Int }]()
	show[struct{ *Int }]()
	show[struct{ int }]()
	show[struct{ byte }]()
	show[struct{ uint8 }]()
	show[struct{ error }]()
	show[struct{ any }]()
	show[struct{ plain }]()
	show[struct{ *Plain }]()
	show[struct{ other }]()
	show[struct{ Mutex }]()
	show[struct {
		Lock `tag:"x"`
		n    int
	}]()
	type local struct{}
	type Local struct{}
	show[struct{ local }]()
	show[struct{ Local }]()
	inGeneric[bool]()

	fmt.Printf("%#v %+v\n", struct{ Named[int] }{}, struct{ Int }{})
	defer func() { fmt.Println(recover()) }()
	_ = any(struct{ Int }{}).(struct{ int })
}
