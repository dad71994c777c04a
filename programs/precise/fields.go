// A pointer is stored by one path to a field, and fetched by another.
package main

import "fmt"

type pair struct{ a, b *int }

type tagged struct {
	a *int `tag:"a"`
	b *int
}

type nest struct {
	n     int
	empty [0]*int
	first *int
	pairs [2]pair
	name  string
	last  pair
}

// More pointers than the analysis follows in one struct.
type (
	eight     struct{ a, b, c, d pair }
	sixtyFour struct{ a, b, c, d, e, f, g, h eight }
	huge      struct {
		low, high sixtyFour
		tail      *int
	}
)

var kept []*int

func keep(p ...*int) { kept = append(kept, p...) }

//go:noinline
func second(p *pair) **int { return &p.b }

//go:noinline
func interior(n int) {
	a, b, c, d := n+1, n+2, n+3, n+4
	var s nest
	*second(&s.last) = &a
	*second(&s.pairs[:][1]) = &b
	(*tagged)(&s.pairs[0]).a = &c
	(*[1]pair)(s.pairs[1:])[0].a = &d
	whole := s
	keep(whole.last.b, whole.pairs[1].b, whole.pairs[0].a, whole.pairs[1].a)
}

//go:noinline
func plainField(n int) {
	s := &nest{}
	s.n = n
	keep(&s.n)
}

//go:noinline
func unfollowed(n int) {
	a, b, c, d := n+1, n+2, n+3, n+4
	h := &huge{tail: &a}
	h.high.h.d.b = &b
	*second(&h.high.a.a) = &c
	h.low.a.a.a = &d
	var boxed any = *h
	again := boxed.(huge)
	keep(again.tail, again.high.h.d.b, again.high.a.a.b, again.low.a.a.a)
}

type getter interface{ get() *int }

func (p pair) get() *int { return p.b }

type wrapper struct {
	name string
	*pair
}

//go:noinline
func boxes(n int) {
	a, b, c, d := n+1, n+2, n+3, n+4
	var g getter = wrapper{"w", &pair{b: &a}}
	var x any = [1]struct{ p *int }{{&b}}
	method := pair{b: &c}.get
	switch v := any(pair{b: &d}).(type) {
	case int, getter:
		keep(v.(getter).get())
	}
	keep(g.get(), x.([1]struct{ p *int })[0].p, method())
}

//go:noinline
func keys(n int) {
	a, b, c := n+1, n+2, n+3
	m := map[pair]pair{{b: &a}: {a: &b}}
	byBox := map[any]bool{}
	byBox[&c] = true
	for key, value := range m {
		keep(key.b, value.a)
	}
	for key := range byBox {
		keep(key.(*int))
	}
}

//go:noinline
func several(p *int) (int, pair, *int, string) { return 0, pair{b: p}, nil, "" }

//go:noinline
func tuples(n int) {
	a, b := n+1, n+2
	_, p, _, _ := several(&a)
	func(_ int, p pair, _ *int, _ string) { keep(p.b) }(several(&b))
	keep(p.b)
}

var texts []string

//go:noinline
func strings(n int) {
	long := fmt.Sprintf("%050d", n)
	bytes := []byte(long)
	texts = append(texts, max("", fmt.Sprint(n, "max")), string(bytes[45:]), fmt.Sprint(n, "slice")[1:])
	var joined string
	joined += fmt.Sprint(n, "alone")
	texts = append(texts, joined)
}

func main() {
	for i, f := range []func(int){interior, plainField, unfollowed, boxes, keys, tuples, strings} {
		f(1000 * (i + 1))
	}
	for _, p := range kept {
		fmt.Print(*p, " ")
	}
	fmt.Println(texts)
}
