// Methods reached through pointers, embedded fields, interfaces, method values and type parameters.
package main

import "fmt"

type Namer interface{ Name(...string) string }

type Value struct{ id, pad int }

func (v Value) Name(rest ...string) string { return fmt.Sprint("value ", v.id, rest) }
func (v *Value) Bump() int                 { v.id++; return v.id }

type Word struct{ *Value }
type Deep struct {
	pad string
	Word
}
type Boxed struct{ Namer }

type Cell[T any] struct{ held T }

func (c Cell[T]) Name(...string) string { return fmt.Sprintf("cell %T", c.held) }

type Func func() string

func (f Func) Name(...string) string { return f() }

func viaParam[T Namer](x T) []string {
	bound, unbound := x.Name, T.Name
	return []string{x.Name("call"), bound("bound"), unbound(x, "unbound")}
}

func attempt(what string, f func()) {
	defer func() { fmt.Println(what, recover()) }()
	f()
}

func main() {
	v := Value{id: 1}
	deep := Deep{Word: Word{&v}}
	for _, n := range []Namer{v, &v, Word{&v}, deep, &deep, Boxed{deep}, &Boxed{v}, &Cell[int]{}, Func(func() string { return "func" })} {
		fmt.Println(n.Name("a", "b"), viaParam(n))
	}
	fmt.Println(viaParam(&deep), viaParam(Cell[[]byte]{}))

	name, bump := deep.Name, deep.Bump
	fmt.Println(bump(), name(), (*Deep).Bump(&deep), Deep.Name(deep), Namer.Name(deep), (*Value).Name(&v))
	fmt.Println(struct{ Namer }.Name(struct{ Namer }{v}))

	var none *Value
	var empty Namer
	attempt("wrapper:", func() { (*Value).Name(none) })
	attempt("promoted:", func() { Deep.Name(Deep{}) })
	attempt("bound value:", func() { _ = none.Name })
	attempt("bound pointer:", func() { _ = none.Bump })
	attempt("bound interface:", func() { _ = empty.Name })
	attempt("deferred interface:", func() {
		defer empty.Name()
		fmt.Println("not reached")
	})
}
