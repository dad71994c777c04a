// fmt finds methods in every corner of its operands, and each of these keeps what it is given.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"reflect"
)

var kept []*int

type stringer struct{ p *int }

func (s stringer) String() string { kept = append(kept, s.p); return "s" }

type wide struct {
	tag string
	p   *int
}

func (w wide) GoString() string { kept = append(kept, w.p); return w.tag }

type formatter int

func (f *formatter) Format(state fmt.State, verb rune) {
	kept = append(kept, (*int)(f))
	io.WriteString(state, "f")
}

type thrower struct{ p *int }

func (t thrower) Error() string { panic(stringer{t.p}) }

type inner struct{ Field stringer }

type embedding struct {
	inner
	Other [1]any
}

type promoted struct{ fmt.Stringer }

type generic[T any] struct{ value T }

func (g generic[T]) String() string { return fmt.Sprint(g.value) }

// It has no pointers, but its method changes what a later call does.
type trigger int

var later = func(*int) {}

func (trigger) String() string {
	later = func(p *int) { kept = append(kept, p) }
	return "t"
}

type scanned struct{ n int }

func (s *scanned) Scan(state fmt.ScanState, verb rune) error {
	kept = append(kept, &s.n)
	_, err := fmt.Fscan(state, &s.n)
	return err
}

type recorder struct{ lines [][]byte }

func (r *recorder) Write(p []byte) (int, error) {
	r.lines = append(r.lines, bytes.Clone(p))
	return len(p), nil
}

var lines recorder

//go:noinline
func printAll(base int) {
	a, b, c, d, e, f, g, h, i, j := base+1, base+2, base+3, base+4, base+5, base+6, base+7, base+8, base+9, base+10
	k, l := formatter(base+11), base+12
	fmt.Println(map[stringer]int{{&a}: 1}, map[int][]stringer{1: {{&b}}})
	fmt.Printf("%#v %v\n", wide{"w", &c}, &embedding{inner{stringer{&d}}, [1]any{stringer{&e}}})
	fmt.Println(promoted{stringer{&f}}, generic[stringer]{stringer{&g}}, thrower{&h})
	fmt.Println(reflect.ValueOf(stringer{&i}))
	log.New(&lines, "", 0).Printf("%v", stringer{&j})
	fmt.Fprintf(&lines, "%d %v", &k, []trigger{1})
	later(&l)
	var s scanned
	fmt.Sscan(fmt.Sprint(base+13), &s)
}

var word string

func scanWord() {
	var w string
	fmt.Sscan("kept", &w)
	word = w
}

func main() {
	printAll(100)
	printAll(200)
	scanWord()
	for _, p := range kept {
		fmt.Print(*p, " ")
	}
	fmt.Printf("%q %s\n", lines.lines, word)
}
