// What reflect says of types, those of the source and those built at run time.
package main

import (
	"fmt"
	"io"
	"iter"
	. "reflect"
	"unsafe"
)

type (
	Inner struct{ A, Dup int }
	other struct {
		Dup  string
		Deep bool
	}
	Left   struct{ Shared }
	Right  struct{ Shared }
	Shared struct{ Twice int }
	Outer  struct {
		Inner
		*other
		Left
		Right
		*Outer
		B byte `json:"b,omitempty" empty:"" esc:"a\"b"`
		_ int
	}
	Pair[K comparable, V any] struct {
		Key K
		Val V
	}
	sealed interface {
		io.Reader
		seal()
	}
	Names []string
	octet byte
)

func (Inner) Get(int, ...string) error { return nil }
func (*Inner) Put(x int)               {}
func (Inner) private()                 {}

var types = []Type{
	TypeFor[bool](), TypeFor[byte](), TypeFor[rune](), TypeFor[complex64](), TypeFor[string](), TypeFor[uintptr](),
	TypeFor[unsafe.Pointer](), TypeFor[error](), TypeFor[any](), TypeFor[sealed](), TypeFor[Inner](),
	TypeFor[*Inner](), TypeFor[Outer](), TypeFor[Pair[string, Inner]](), TypeFor[Names](), TypeFor[[]string](),
	TypeFor[[]byte](), TypeFor[[2]string](), TypeFor[*[2]string](), TypeFor[map[string][]int](), TypeFor[chan int](),
	TypeFor[<-chan int](), TypeFor[chan (<-chan int)](), TypeFor[func(int, ...any) (int, error)](),
	TypeFor[iter.Seq[int]](), TypeFor[iter.Seq2[int, bool]](), TypeFor[struct{ A, Dup int }](),
	TypeOf(struct {
		A   int `k:"v"`
		Dup int
	}{}),
	TypeFor[[]octet](),
}

func mark(b bool) string {
	if b {
		return "x"
	}
	return "."
}

func try(f func() any) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Println("panic:", cause)
		}
	}()
	fmt.Println(f())
}

func main() {
	for _, t := range types {
		fmt.Printf("%v %q %q %v %d %d %t %t %t\n", t, t.Name(), t.PkgPath(), t.Kind(), t.Size(), t.Align(),
			t.Comparable(), t.CanSeq(), t.CanSeq2())
		for m := range t.Methods() {
			fmt.Println("  method", m.Index, m.Name, m.PkgPath, m.Type, m.Func.IsValid())
		}
		assignable, convertible := "", ""
		for _, u := range types {
			assignable += mark(t.AssignableTo(u))
			convertible += mark(t.ConvertibleTo(u))
		}
		fmt.Println(" ", assignable, convertible)
	}

	outer := TypeFor[Outer]()
	for f := range outer.Fields() {
		fmt.Printf("%+v\n", f)
	}
	for _, f := range VisibleFields(outer) {
		fmt.Print(f.Name, f.Index, outer.FieldByIndex(f.Index).Type, " ")
	}
	for _, name := range []string{"A", "Dup", "Deep", "Twice", "Shared", "B", "missing"} {
		f, ok := outer.FieldByName(name)
		fmt.Print("\n", name, f.Index, ok)
	}
	for _, tag := range []StructTag{outer.Field(5).Tag, `a:"1"json:"2"`, `json: "x"`, `json:"open`, `:"" json:"y"`} {
		value, ok := tag.Lookup("empty")
		fmt.Printf("\n%q %q %q %t", tag.Get("json"), tag.Get("esc"), value, ok)
	}
	fmt.Println()

	integer, text := TypeFor[int](), TypeFor[string]()
	fmt.Println(MapOf(text, SliceOf(integer)) == types[19], PointerTo(ArrayOf(2, text)) == types[18],
		ChanOf(BothDir, ChanOf(RecvDir, integer)) == types[22],
		FuncOf([]Type{integer, TypeFor[[]any]()}, []Type{integer, TypeFor[error]()}, true) == types[23],
		StructOf([]StructField{{Name: "A", Type: integer}, {Name: "Dup", Type: integer}}) == types[26],
		StructOf([]StructField{{Name: "x", PkgPath: "main", Type: text}}) == TypeFor[struct{ x string }]())
	foreign := StructOf([]StructField{{Name: "x", PkgPath: "never/loaded", Type: text}})
	fmt.Println(foreign.Field(0).PkgPath, foreign == TypeFor[struct{ x string }](), map[int]int{2: 1, 1: 2})
	built := New(StructOf([]StructField{{Name: "On", Type: types[0], Tag: `k:"v"`}, {Name: "S", Type: SliceOf(text)}})).Elem()
	built.Field(1).Set(ValueOf([]string{"kept"}))
	fmt.Printf("%#v %d\n", built.Interface(), built.Type().Size())

	try(func() any { return TypeOf(nil) })
	try(func() any { return integer.Elem() })
	try(func() any { return integer.Key() })
	try(func() any { return integer.NumField() })
	try(func() any { return integer.In(0) })
	try(func() any { return text.Bits() })
	try(func() any { return text.OverflowInt(1) })
	try(func() any { return outer.Field(9) })
	try(func() any { return outer.Method(9) })
	try(func() any { return integer.Implements(text) })
	try(func() any { return MapOf(types[14], text) })
	try(func() any { return ArrayOf(-1, text) })
	try(func() any { return ArrayOf(1<<62, text) })
	huge := ArrayOf(1<<62, TypeFor[uint16]())
	try(func() any { return StructOf([]StructField{{Name: "A", Type: huge}, {Name: "B", Type: huge}}) })
	try(func() any { return ChanOf(0, text) })
	try(func() any { return FuncOf(nil, nil, true) })
	try(func() any { return StructOf([]StructField{{Name: "x", Type: text}}) })
	try(func() any { return StructOf([]StructField{{Name: "1", Type: text}}) })
	try(func() any { return StructOf([]StructField{{Name: "X", Type: text}, {Name: "X", Type: text}}) })
}
