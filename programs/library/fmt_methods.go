// Operands that print themselves, methods that panic, sorted maps, and wrapped errors.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
)

type both struct{}

func (both) Error() string  { return "error wins" }
func (both) String() string { return "stringer" }

type bomb struct{ cause any }

func (b bomb) String() string   { panic(b.cause) }
func (b bomb) GoString() string { panic(b.cause) }

type node struct{ name string }

func (n *node) String() string { return n.name }

type partial struct{}

func (partial) Format(f fmt.State, verb rune) {
	io.WriteString(f, "so far ")
	width, ok := f.Width()
	panic(fmt.Sprint(width, ok, f.Flag('-')))
}

type nested int

func (n nested) String() string {
	if n == 0 {
		return "."
	}
	return fmt.Sprintf("(%v)", n-1)
}

type point struct{ X, Y int }

type word string

type fullDisk struct{}

func (fullDisk) Write(p []byte) (int, error) { return 2, io.ErrShortWrite }

func methods() {
	fmt.Printf("%v %s %d %12.5q\n", both{}, both{}, both{}, both{})
	fmt.Printf("%8v|%#v|%d|%s\n", bomb{"boom"}, bomb{io.EOF}, bomb{1}, []bomb{{2}})
	fmt.Printf("%-7z|%7v|%v\n", partial{}, (*node)(nil), []*node{{"a"}, nil})
	fmt.Printf("%v %v\n", struct{ A, b both }{}, nested(20))
	fmt.Printf("%v %v %+v\n", reflect.ValueOf(both{}), reflect.ValueOf(struct{ b both }{}).Field(0), reflect.ValueOf(&point{}))
	fmt.Printf("%v %p\n", struct{ V reflect.Value }{reflect.ValueOf(1)}, point{})
	defer func() { fmt.Println("escaped:", recover()) }()
	fmt.Println(bomb{bomb{"twice"}})
}

func maps() {
	fmt.Println(map[float64]int{math.NaN(): 0, 2: 1, -1: 2, math.Inf(-1): 3})
	fmt.Println(map[point]bool{{2, 1}: true, {1, 9}: false, {1, 2}: true}, map[bool]int{true: 1, false: 0})
	fmt.Println(map[[2]uint8]int{{3, 1}: 1, {2, 9}: 2}, map[complex128]int{1 + 2i: 1, 1: 2, -3i: 3})
	fmt.Printf("%v %#v\n", map[any]int{3: 1, nil: 0, 1: 2}, map[string][]any{"k": {nil, 1.0, []byte{1}}, "": nil})
}

func wrapping() {
	first, second := errors.New("first"), errors.New("second")
	for _, err := range []error{
		fmt.Errorf("plain"),
		fmt.Errorf("100%%"),
		fmt.Errorf("one: %10w", first),
		fmt.Errorf("%[2]w %[1]w %[2]w", first, second),
		fmt.Errorf("%w %[1]w", first),
		fmt.Errorf("%w", 5),
		fmt.Errorf("%w %w", nil, second, "more"),
		fmt.Errorf("%#w", first),
	} {
		fmt.Printf("%T %q %v", err, err, errors.Unwrap(err))
		if many, ok := err.(interface{ Unwrap() []error }); ok {
			fmt.Print(" ", many.Unwrap())
		}
		fmt.Println()
	}
	fmt.Println(fmt.Sprintf("%w", both{}))
}

func main() {
	methods()
	maps()
	wrapping()
	fmt.Print(1, 2, "a", 3, word("b"), both{}, nil, nil, "\n")
	fmt.Printf("%s|%s|%s", fmt.Append([]byte("x"), 1, 2), fmt.Appendf(nil, "%03d", 7), fmt.Appendln(nil))
	fmt.Println(fmt.Fprintln(fullDisk{}, "lost"))
	fmt.Println(len(fmt.Sprint(strings.Repeat("x", 100000), 1)), fmt.Sprint("small"))

	p := &point{}
	address := fmt.Sprintf("%#x", reflect.ValueOf(p).Pointer())
	fmt.Println(strings.ReplaceAll(fmt.Sprintf("%p %v %#v 0x%#p", p, []*point{p}, []*point{p}, p), address, "ADDRESS"))
}
